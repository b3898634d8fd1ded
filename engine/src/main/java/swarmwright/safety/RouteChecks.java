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
  static Stream<Dependency> routesThroughBridges(CheckInput subject) {
    return subject.onEachHost(
        (node, host) ->
            node.bridges().stream()
                .flatMap(
                    bridge ->
                        routesOf(subject, node, host)
                            .filter(
                                route ->
                                    route.device().equals(bridge.device())
                                        && Subnet.around(route.destination())
                                            .filter(bridge.from()::contains)
                                            .isEmpty())
                            .map(
                                route ->
                                    Dependency.risk(
                                        idOf(route),
                                        "the route to "
                                            + route.destination()
                                            + " goes through "
                                            + route.device()
                                            + ", and is lost when "
                                            + bridge,
                                        "Remove the route first, and add it again afterwards"))));
  }

  static String idOf(Route route) {
    return Dependency.id("route", route.destination());
  }

  private static Stream<Route> routesOf(CheckInput subject, NodeRemovals node, HostReport host) {
    return Stream.concat(
            host.routes().stream(),
            Stream.ofNullable(subject.nodes().get(node.key)).flatMap(own -> own.routes().stream()))
        .distinct();
  }

  /** Where the engine runs on the node, its routes count as subnets are picked and checked. */
  static Stream<Dependency> routesToNewRanges(CheckInput subject) {
    return subject.onEachHost(
        (node, host) ->
            node.bridges().stream()
                .flatMap(
                    bridge ->
                        host.routes().stream()
                            .filter(
                                route ->
                                    !route.isDefault()
                                        && isOfAnother(subject, node, route)
                                        && Subnet.around(route.destination())
                                            .filter(
                                                range ->
                                                    bridge.to().stream().anyMatch(range::overlaps)
                                                        && bridge.from().stream()
                                                            .noneMatch(range::overlaps))
                                            .isPresent())
                            .map(
                                route ->
                                    Dependency.blocking(
                                            idOf(route),
                                            "the route to "
                                                + route.destination()
                                                + " ("
                                                + route.device()
                                                + ") is in the way, as "
                                                + bridge,
                                            "Add it to reserved_subnets, or choose another subnet")
                                        .coded(SUBNET_OVERLAP))));
  }

  private static boolean isOfAnother(CheckInput subject, NodeRemovals node, Route route) {
    return Optional.ofNullable(subject.nodes().get(node.key))
        .filter(
            own ->
                !own.seesHost()
                    && own.bridges().stream()
                        .noneMatch(bridge -> bridge.device().equals(route.device())))
        .isPresent();
  }

  /** Docker gives such a bridge the network's gateway in place of the address that it had. */
  static Stream<Dependency> sharedBridges(CheckInput subject) {
    return subject.onEachHost(
        (node, host) ->
            node.bridges().stream()
                .flatMap(
                    moved ->
                        Stream.ofNullable(host.bridges().get(moved.device()))
                            .filter(
                                bridge ->
                                    !bridge.otherPorts().isEmpty()
                                        || (!bridge.mayBeDockers() && !moved.keepsAddresses()))
                            .map(
                                bridge ->
                                    Dependency.risk(
                                        Dependency.id("bridge", moved.device()),
                                        "the bridge "
                                            + moved.device()
                                            + " is the server's own"
                                            + (bridge.otherPorts().isEmpty()
                                                ? ""
                                                : ", with "
                                                    + Words.named("interface", bridge.otherPorts()))
                                            + ", and would lose its address as "
                                            + moved,
                                        "Take its subnet out of reserved_subnets, or remove the"
                                            + " network first"))));
  }
}
