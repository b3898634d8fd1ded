package swarmwright.safety;

import static swarmwright.protocol.ErrorCode.SUBNET_OVERLAP;

import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.address.Subnet;
import swarmwright.platform.Route;
import swarmwright.protocol.Words;
import swarmwright.swarm.HostReport;

/** The routes and interfaces of a server that depend on Docker's bridges. */
final class RouteChecks {
  private RouteChecks() {}

  /** The kernel deletes a route with its device, or with the address of its gateway. */
  static Stream<Dependency> routesThroughBridges(CheckInput input) {
    return input.onEachHost(
        (node, host, found) -> {
          for (Relocation bridge : node.bridges()) {
            for (Route route : routesOf(input, node, host).toList()) {
              boolean isDockers =
                  Subnet.around(route.destination()).filter(bridge.from()::contains).isPresent();
              if (route.device().equals(bridge.device()) && !isDockers) {
                String what =
                    "the route to %s goes through %s, and is lost when %s"
                        .formatted(route.destination(), route.device(), bridge);
                String wayOn = "Remove the route first, and add it again afterwards";
                found.add(Dependency.risk(idOf(route), what, wayOn));
              }
            }
          }
        });
  }

  static String idOf(Route route) {
    return Dependency.id("route", route.destination());
  }

  private static Stream<Route> routesOf(CheckInput input, NodeRemovals node, HostReport host) {
    return Stream.concat(
            host.routes().stream(),
            Stream.ofNullable(input.nodes().get(node.key))
                .flatMap(state -> state.routes().stream()))
        .distinct();
  }

  /**
   * Covers the routes that subnet planning could not see, because the engine is not on the node.
   */
  static Stream<Dependency> routesToNewRanges(CheckInput input) {
    return input.onEachHost(
        (node, host, found) -> {
          for (Relocation bridge : node.bridges()) {
            for (Route route : host.routes()) {
              if (!route.isDefault()
                  && isUncheckedRoute(input, node, route)
                  && movesInto(bridge, route)) {
                String what =
                    "the route to %s (%s) is in the way, as %s"
                        .formatted(route.destination(), route.device(), bridge);
                String wayOn = "Add it to reserved_subnets, or choose another subnet";
                found.add(Dependency.blocking(idOf(route), what, wayOn).coded(SUBNET_OVERLAP));
              }
            }
          }
        });
  }

  private static boolean movesInto(Relocation bridge, Route route) {
    return Subnet.around(route.destination())
        .filter(range -> bridge.to().stream().anyMatch(range::overlaps))
        .filter(range -> bridge.from().stream().noneMatch(range::overlaps))
        .isPresent();
  }

  private static boolean isUncheckedRoute(CheckInput input, NodeRemovals node, Route route) {
    return Optional.ofNullable(input.nodes().get(node.key))
        .filter(
            state ->
                !state.seesHost()
                    && state.bridges().stream()
                        .noneMatch(bridge -> bridge.device().equals(route.device())))
        .isPresent();
  }

  /** Docker gives such a bridge the network's gateway in place of the address that it had. */
  static Stream<Dependency> sharedBridges(CheckInput input) {
    return input.onEachHost(
        (node, host, found) -> {
          for (Relocation moved : node.bridges()) {
            var bridge = host.bridges().get(moved.device());
            if (bridge != null
                && (!bridge.otherPorts().isEmpty()
                    || (!bridge.mayBeDockers() && !moved.keepsAddresses()))) {
              String ports =
                  bridge.otherPorts().isEmpty()
                      ? ""
                      : ", with " + Words.named("interface", bridge.otherPorts());
              String what =
                  "the bridge %s is the server's own%s, and would lose its address as %s"
                      .formatted(moved.device(), ports, moved);
              String wayOn = "Take its subnet out of reserved_subnets, or remove the network first";
              found.add(Dependency.risk(Dependency.id("bridge", moved.device()), what, wayOn));
            }
          }
        });
  }
}
