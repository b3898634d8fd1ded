package swarmwright.swarm;

import java.util.ArrayList;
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
 * What one node's daemon reports. A role gathers these from the inventory and passes them to a
 * manager.
 *
 * @param networks outside the audit, endpoints are listed for ingress networks and the gateway
 *     bridge only
 * @param seesHost whether the engine ran on that node; if not, routes, links and ipvs were not read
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
    boolean ipvs) {
  /** Hostnames may repeat, and a node outside any swarm has no ID. */
  public String key() {
    return id.isEmpty() ? hostname : id;
  }

  public NodeState named(String name) {
    return new NodeState(
        id, name, address, state, manager, networks, seesHost, routes, links, ipvs);
  }

  public Optional<NetworkCopy> network(String networkId) {
    return networks.stream().filter(network -> network.id().equals(networkId)).findFirst();
  }

  public List<NetworkCopy> bridges() {
    return networks.stream().filter(network -> network.spec().isBridge()).toList();
  }

  /** The short IDs of the node and its networks, which configuration text may refer to. */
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

  /** Returns what is wrong with the routing mesh on this node, if anything. */
  public Optional<String> meshFault(Optional<String> ingressId) {
    if (!ghosts(ingressId).isEmpty()) {
      return Optional.of(hostname + " still holds a deleted ingress network");
    }
    return ingressId.filter(id -> !hasJoined(id)).isPresent()
        ? Optional.of(hostname + " has not joined the ingress network")
        : bridgeFault(ingressId);
  }

  /** Describes the node's ingress network and docker_gwbridge, for an error message. */
  public String evidence() {
    List<String> held = new ArrayList<>();
    for (NetworkCopy network : networks) {
      if (network.spec().ingress() || network.spec().name().equals(Network.GWBRIDGE)) {
        List<String> names = network.endpoints().stream().map(Endpoint::name).toList();
        String endpoints = names.isEmpty() ? "no endpoint" : Words.list(names);
        held.add(
            network.spec().brief()
                + " as "
                + Inventory.shortId(network.id())
                + " with "
                + endpoints);
      }
    }
    String summary = held.isEmpty() ? "neither network" : String.join("; ", held);
    return "its swarm state is " + state + ", and it has " + summary;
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

  /** Returns the node's own ingress network, for a worker that cannot ask a manager. */
  public Optional<String> ownIngressId() {
    return ghosts(Optional.empty()).stream().map(NetworkCopy::id).findFirst();
  }

  /**
   * Returns what is wrong with docker_gwbridge, if anything. Until the node has joined the ingress
   * network, only the bridge's interface is checked.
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

  /** Docker still lists a bridge after another program has deleted or flushed its interface. */
  public Optional<String> deviceFault() {
    Optional<String> device = gwbridge().map(NetworkCopy::device);
    if (device.isEmpty()
        || uplink().isEmpty()
        || links.stream().anyMatch(link -> link.name().equals(device.get()))) {
      return Optional.empty();
    }
    return Optional.of(
        hostname + " has lost the interface of " + Network.GWBRIDGE + ", or its address");
  }

  /**
   * Returns the link that has the node's swarm address. If there is one, the links are this node's.
   */
  public Optional<Link> uplink() {
    return links.stream().filter(link -> link.addresses().contains(address)).findFirst();
  }
}
