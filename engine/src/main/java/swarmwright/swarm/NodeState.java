package swarmwright.swarm;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.address.Subnet;
import swarmwright.docker.Endpoint;
import swarmwright.docker.Network;
import swarmwright.docker.SwarmState;
import swarmwright.platform.Link;
import swarmwright.platform.Route;
import swarmwright.protocol.Words;

/**
 * One node's own view. A role gathers these through the inventory and hands them to a manager.
 *
 * @param networks outside the audit, endpoints are listed for ingress networks and the gateway
 *     bridge only
 * @param seesHost whether the engine ran on that node, without which routes, links and ipvs say
 *     nothing
 */
public record NodeState(
    String id,
    String hostname,
    String address,
    SwarmState state,
    boolean manager,
    List<NetworkCopy> networks,
    boolean seesHost,
    List<Route> routes,
    List<Link> links,
    boolean ipvs,
    boolean nftables) {
  /** Hostnames may repeat, and a node outside any swarm has no ID. */
  public String key() {
    return id.isEmpty() ? hostname : id;
  }

  public NodeState named(String name) {
    return new NodeState(
        id, name, address, state, manager, networks, seesHost, routes, links, ipvs, nftables);
  }

  public Optional<NetworkCopy> network(String networkId) {
    return networks.stream().filter(network -> network.id().equals(networkId)).findFirst();
  }

  public List<NetworkCopy> bridges() {
    return networks.stream().filter(network -> network.spec().isBridge()).toList();
  }

  /** The starts of its own ID and its networks', by which a text can name them. */
  public Set<String> shortIds() {
    return Stream.concat(Stream.of(id), networks.stream().map(NetworkCopy::id))
        .map(Inventory::shortId)
        .collect(Collectors.toSet());
  }

  public Optional<NetworkCopy> gwbridge() {
    return networks.stream()
        .filter(network -> network.spec().name().equals(Network.GWBRIDGE))
        .findFirst();
  }

  public Optional<NetworkCopy> docker0() {
    return networks.stream()
        .filter(network -> network.spec().name().equals(Network.DOCKER0))
        .findFirst();
  }

  /** The ingress networks that this node has set up, other than the cluster's present one. */
  public List<NetworkCopy> ghosts(Optional<String> ingressId) {
    return networks.stream()
        .filter(network -> network.spec().ingress() && (!manager || !network.endpoints().isEmpty()))
        .filter(network -> !ingressId.equals(Optional.of(network.id())))
        .toList();
  }

  public boolean hasJoined(String ingressId) {
    return network(ingressId).filter(NetworkCopy::hasIngressSandbox).isPresent();
  }

  /**
   * Why this node does not serve as it should, given the cluster's ingress network, if it does not.
   */
  public Optional<String> meshFault(Optional<String> ingressId) {
    if (!ghosts(ingressId).isEmpty()) {
      return Optional.of(hostname + " still holds a deleted ingress network");
    }
    return ingressId.filter(id -> !hasJoined(id)).isPresent()
        ? Optional.of(hostname + " has not joined the ingress network")
        : bridgeFault(ingressId);
  }

  /** What it holds of the mesh, for a message that outlives this state. */
  public String evidence() {
    List<String> held =
        networks.stream()
            .filter(
                network ->
                    network.spec().ingress() || network.spec().name().equals(Network.GWBRIDGE))
            .map(
                network ->
                    network.spec().brief()
                        + " as "
                        + Inventory.shortId(network.id())
                        + " with "
                        + (network.endpoints().isEmpty()
                            ? "no endpoint"
                            : Words.list(
                                network.endpoints().stream().map(Endpoint::name).toList())))
            .toList();
    return "its swarm state is "
        + state
        + ", and it has "
        + (held.isEmpty() ? "neither network" : String.join("; ", held));
  }

  /**
   * Why the node can never set up an overlay with these subnets: one of its own bridges is in the
   * way.
   */
  public Optional<String> clashWith(List<Subnet> overlay) {
    for (NetworkCopy network : networks) {
      for (Subnet subnet : overlay) {
        if (network.spec().isBridge()
            && network.spec().subnets().stream().anyMatch(subnet::overlaps)) {
          return Optional.of(
              "The ingress subnet "
                  + subnet
                  + " overlaps network "
                  + network.spec().brief()
                  + " on "
                  + hostname
                  + ", so that node cannot join the routing mesh");
        }
      }
    }
    return Optional.empty();
  }

  /** A worker that cannot ask a manager must take its own ingress network for the cluster's. */
  public Optional<String> ownIngressId() {
    return ghosts(Optional.empty()).stream().map(NetworkCopy::id).findFirst();
  }

  /**
   * What is wrong with its bridge, if anything. Until it joins, only the interface can be at fault.
   */
  public Optional<String> bridgeFault(Optional<String> ingressId) {
    if (ingressId.filter(this::hasJoined).isEmpty()) {
      return deviceFault();
    }
    if (gwbridge().isEmpty()) {
      return Optional.of(hostname + " has no " + Network.GWBRIDGE);
    }
    return gwbridge().get().hasIngressSandbox()
        ? deviceFault()
        : Optional.of(hostname + " has lost the ingress sandbox's endpoint on " + Network.GWBRIDGE);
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
}
