package swarmwright.node;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import swarmwright.address.Claim;
import swarmwright.address.Subnet;
import swarmwright.docker.Docker;
import swarmwright.docker.Info;
import swarmwright.docker.Network;
import swarmwright.host.HostNetwork;
import swarmwright.host.Link;
import swarmwright.host.Route;

/**
 * One node's own view. A role gathers these through the inventory and hands them to a manager.
 *
 * @param networks endpoints are listed for ingress networks and the gateway bridge only
 * @param seesHost whether the engine ran on that node, without which routes, links and ipvs say
 *     nothing
 */
public record NodeReport(
    String id,
    String hostname,
    String address,
    String state,
    boolean manager,
    List<LocalNetwork> networks,
    boolean seesHost,
    List<Route> routes,
    List<Link> links,
    boolean ipvs) {
  public NodeReport {
    Objects.requireNonNull(id);
    networks = List.copyOf(networks);
    routes = List.copyOf(routes);
    links = List.copyOf(links);
  }

  /** Reports on the daemon at {@code docker_host}, and on this host if the daemon runs here. */
  public static NodeReport ofOwn(Docker docker) {
    Info info = docker.info();
    return docker.connection().isLocal()
        ? new NodeReport(
            info.nodeId(),
            info.hostname(),
            info.nodeAddress(),
            info.state(),
            info.isManager(),
            networks(docker),
            true,
            HostNetwork.routes(),
            HostNetwork.links(),
            HostNetwork.hasIpvs())
        : of(docker, info);
  }

  public static NodeReport of(Docker docker, Info info) {
    return new NodeReport(
        info.nodeId(),
        info.hostname(),
        info.nodeAddress(),
        info.state(),
        info.isManager(),
        networks(docker),
        false,
        List.of(),
        List.of(),
        false);
  }

  private static List<LocalNetwork> networks(Docker docker) {
    return docker.networks().list().stream()
        .flatMap(
            listed ->
                listed.isIngress() || listed.name().equals(Network.GWBRIDGE)
                    ? docker.networks().inspect(listed.id()).stream()
                    : Stream.of(listed))
        .map(LocalNetwork::of)
        .toList();
  }

  /** Hostnames may repeat, and a node outside any swarm has no ID. */
  public String key() {
    return id.isEmpty() ? hostname : id;
  }

  public Optional<LocalNetwork> network(String networkId) {
    return networks.stream().filter(network -> network.id().equals(networkId)).findFirst();
  }

  public Optional<LocalNetwork> gwbridge() {
    return networks.stream()
        .filter(network -> network.spec().name().equals(Network.GWBRIDGE))
        .findFirst();
  }

  /** The ingress networks that this node has set up, other than the cluster's present one. */
  public List<LocalNetwork> ghosts(Optional<String> ingressId) {
    return networks.stream()
        .filter(network -> network.spec().ingress() && (!manager || !network.endpoints().isEmpty()))
        .filter(network -> !ingressId.equals(Optional.of(network.id())))
        .toList();
  }

  public boolean hasJoined(String ingressId) {
    return network(ingressId).filter(LocalNetwork::hasIngressSandbox).isPresent();
  }

  /** Why this node cannot serve published ports through that ingress network, if it cannot. */
  public Optional<String> meshFault(String ingressId) {
    if (!ghosts(Optional.of(ingressId)).isEmpty()) {
      return Optional.of(hostname + " still holds a deleted ingress network");
    }
    if (!hasJoined(ingressId)) {
      return Optional.of(hostname + " has not joined the ingress network");
    }
    return bridgeFault();
  }

  /** What is wrong with the bridge of a node that has joined the ingress network, if anything. */
  public Optional<String> bridgeFault() {
    if (gwbridge().isEmpty()) {
      return Optional.of(hostname + " has no " + Network.GWBRIDGE);
    }
    return gwbridge().get().hasIngressSandbox()
        ? deviceFault()
        : Optional.of(hostname + " has lost the ingress sandbox's endpoint on " + Network.GWBRIDGE);
  }

  /** As {@link #bridgeFault}, for any node: until it joins, only its interface can be at fault. */
  public Optional<String> bridgeFaultUnder(Optional<String> ingressId) {
    return ingressId.filter(this::hasJoined).isPresent() ? bridgeFault() : deviceFault();
  }

  /**
   * Docker goes on showing a bridge whose interface has been deleted or flushed behind its back.
   */
  public Optional<String> deviceFault() {
    return gwbridge()
        .filter(
            bridge ->
                uplink().isPresent()
                    && links.stream().noneMatch(link -> link.name().equals(bridge.device())))
        .map(
            bridge ->
                hostname + " has lost the interface of " + Network.GWBRIDGE + ", or its address");
  }

  /** The link with the node's swarm address, which also proves that the links are that node's. */
  public Optional<Link> uplink() {
    return links.stream().filter(link -> link.addresses().contains(address)).findFirst();
  }

  /** What must go before the network may be deleted: a node tries its teardown only once. */
  public List<String> stillAttached(String networkId) {
    return network(networkId).stream()
        .flatMap(network -> network.endpoints().stream())
        .filter(endpoint -> !endpoint.isIngressSandbox())
        .map(endpoint -> endpoint.name() + " is attached on " + hostname)
        .toList();
  }

  /** The ranges in use on this node, but for those of the networks that are {@code leaving}. */
  public List<Claim> claims(Predicate<LocalNetwork> leaving) {
    List<Claim> claims = new ArrayList<>();
    Set<String> ownRoutes = new HashSet<>();
    for (LocalNetwork network : networks) {
      for (Subnet subnet : network.spec().subnets()) {
        ownRoutes.add(subnet + " " + network.device());
        if (!leaving.test(network)) {
          claims.add(
              network.spec().isSwarmScoped()
                  ? overlayClaim(network.spec().name(), subnet)
                  : new Claim(
                      subnet,
                      "network " + network.spec().name() + " (" + subnet + ") on " + hostname));
        }
      }
    }
    for (Route route : routes) {
      Subnet.around(route.destination())
          .filter(subnet -> !ownRoutes.contains(subnet + " " + route.device()))
          .ifPresent(
              subnet ->
                  claims.add(
                      new Claim(
                          subnet, "route " + subnet + " (" + route.device() + ") on " + hostname)));
    }
    return claims;
  }

  public static List<Claim> overlayClaims(List<Network> networks) {
    return networks.stream()
        .filter(Network::isSwarmScoped)
        .flatMap(
            overlay ->
                overlay.spec().subnets().stream()
                    .map(subnet -> overlayClaim(overlay.name(), subnet)))
        .toList();
  }

  /** An overlay's claim is the same whichever node reports it. */
  private static Claim overlayClaim(String name, Subnet subnet) {
    return new Claim(subnet, "overlay network " + name + " (" + subnet + ")");
  }
}
