package swarmwright.observe;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import swarmwright.docker.Container;
import swarmwright.docker.Docker;
import swarmwright.docker.DockerException;
import swarmwright.docker.Endpoints;
import swarmwright.docker.Info;
import swarmwright.docker.Network;
import swarmwright.docker.Networks;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.SwarmState;
import swarmwright.platform.HostNetwork;
import swarmwright.protocol.ErrorCode;
import swarmwright.protocol.Failure;
import swarmwright.swarm.Capacity;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Inventory;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.NetworkRef;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.Observation;
import swarmwright.swarm.Tasks;

/**
 * Reads the cluster and its nodes, through passing errors.
 *
 * @param isAtHome false if the node is known to be another machine, whatever its address looks like
 */
public record Observer(Daemons daemons, Waiter waiter, boolean isAtHome) {
  private static final Duration ELECTION = Duration.ofSeconds(20);

  public Observer(Daemons daemons, Waiter waiter) {
    this(daemons, waiter, true);
  }

  /** Services and tasks are most of a large cluster, and many changes need neither. */
  public enum Depth {
    NETWORKS_AND_NODES,
    EVERYTHING
  }

  /** One look, with no second try. */
  public static ClusterState cluster(Docker manager, Depth depth, List<Node> nodes) {
    List<Network> networks = manager.networks().inCluster(network -> true);
    boolean deep = depth == Depth.EVERYTHING;
    return new ClusterState(
        networks,
        networks.stream()
            .filter(Network::isIngress)
            .flatMap(ingress -> peers(manager, ingress.id()).stream())
            .toList(),
        nodes,
        deep ? manager.services().list() : List.of(),
        deep
            ? Tasks.live(
                Stream.concat(
                        manager.services().tasks().stream(),
                        manager.services().attachments().stream())
                    .distinct()
                    .toList())
            : List.of());
  }

  /** Who runs what is known only once a new leader has heard from every node. */
  public ClusterState cluster(Depth depth) {
    Docker manager = daemons.manager();
    return waiter.read(
        "the swarm's state",
        () ->
            cluster(
                manager,
                depth,
                depth == Depth.EVERYTHING
                    ? manager.nodes().listSettled()
                    : manager.nodes().list()));
  }

  /**
   * As much as a drain of the node concerns: the nodes, and the services that have a task on it,
   * with all their tasks. Where the room that other tasks leave matters to them, it is everything.
   */
  public ClusterState clusterAround(String nodeId) {
    Docker manager = daemons.manager();
    ClusterState near =
        waiter.read(
            "the node's services",
            () -> {
              List<Node> nodes = manager.nodes().listSettled();
              Set<String> ids =
                  Tasks.byService(Tasks.live(manager.services().tasksOn(nodeId))).keySet();
              List<Service> services = manager.services().list(ids);
              return new ClusterState(
                  List.of(),
                  List.of(),
                  nodes,
                  services,
                  Tasks.live(manager.services().tasksOf(services)));
            });
    return near.services().stream().map(Service::spec).anyMatch(Capacity::matters)
        ? cluster(Depth.EVERYTHING)
        : near;
  }

  public static List<String> peers(Docker manager, String networkId) {
    return manager.networks().inspect(networkId).map(Network::peers).orElse(List.of());
  }

  /**
   * A plan's input: the cluster if there is a working manager and a {@code depth}, and this run's
   * own node.
   */
  public Observation observe(Optional<Depth> depth) {
    Docker manager = daemons.manager();
    Info info = manager.info();
    boolean asks = depth.isPresent() && info.isManager();
    List<String> silence =
        !asks
            ? List.of()
            : waiter
                .atMost(ELECTION)
                .tryUntil(
                    "a leader",
                    () ->
                        manager.nodes().find(info.nodeId()).isPresent()
                            ? List.of()
                            : List.of("it has no node record"));
    Optional<ClusterState> cluster =
        depth.filter(unused -> asks && silence.isEmpty()).map(this::cluster);
    NodeState own =
        node(daemons.node(), daemons.managerHost().isEmpty() ? info : daemons.node().info(), true);
    return new Observation(
        info,
        String.join(" ", silence),
        cluster,
        Map.of(own.key(), own),
        new ReachedServers(this, Map.of(), Map.of()));
  }

  /** Adds the daemons in {@code nodes}, of which {@code all} may have to answer. */
  public Observation withNodes(Observation seen, boolean all) {
    Map<String, NodeState> nodes = new LinkedHashMap<>(seen.nodes());
    if (!daemons.others().isEmpty()) {
      nodes(all).forEach(nodes::putIfAbsent);
    }
    return seen.with(nodes, seen.servers());
  }

  /** Each daemon's networks now, by key. */
  public Map<String, NodeState> nodes(boolean all) {
    Map<String, NodeState> nodes = new LinkedHashMap<>();
    daemons
        .readEach(all, docker -> node(docker, docker.info(), false))
        .forEach(node -> nodes.putIfAbsent(node.key(), node));
    return nodes;
  }

  /** Reads one of the daemons in {@code nodes} as if it were the one at {@code docker_host}. */
  public Observer at(String host) {
    return host.equals(daemons.own()) ? this : new Observer(daemons.at(host), waiter, false);
  }

  /** The daemon at {@code docker_host}, and this machine if it runs here. */
  public NodeState own() {
    return node(daemons.node(), daemons.node().info(), isAtHome);
  }

  public static NodeState node(Docker docker, Info info, boolean withHost) {
    boolean seesHost = withHost && docker.connection().isLocal();
    List<NetworkCopy> networks =
        docker.networks().list().stream()
            .flatMap(
                listed ->
                    (listed.isIngress() && listed.isAllocated())
                            || listed.name().equals(Network.GWBRIDGE)
                        ? docker.networks().inspect(listed.id()).stream()
                        : Stream.of(listed))
            .map(NetworkCopy::of)
            .toList();
    return new NodeState(
        info.nodeId(),
        info.hostname(),
        info.nodeAddress(),
        info.state(),
        info.isManager(),
        networks,
        seesHost,
        seesHost ? HostNetwork.routes() : List.of(),
        seesHost ? HostNetwork.links() : List.of(),
        seesHost && HostNetwork.hasIpvs(),
        info.usesNftables());
  }

  /** Whether the daemon answers, and is not locked. */
  public boolean isUp() {
    try {
      return daemons.node().info().state() != SwarmState.LOCKED;
    } catch (DockerException e) {
      if (!e.isTransient()) {
        throw e;
      }
      return false;
    }
  }

  public boolean hasWorkingManager() {
    return daemons.managerHost().isPresent() || daemons.node().info().isWorkingManager();
  }

  public boolean hasManager() {
    return daemons.managerHost().isPresent()
        || waiter.read("the daemon's state", daemons.node()::info).isManager();
  }

  /** The cluster's ingress network, as a manager says, or else the node's own. */
  public Optional<String> ingressId() {
    return hasManager()
        ? waiter
            .read(
                "the ingress network",
                () -> daemons.manager().networks().inCluster(Network::isIngress))
            .stream()
            .filter(Network::isAllocated)
            .map(Network::id)
            .findFirst()
        : waiter.read("the node's state", this::own).ownIngressId();
  }

  /** One look for a network: the cluster's copy of a swarm's, and never a ghost. */
  public Optional<Network> find(NetworkRef wanted) {
    Networks networks = daemons.node().networks();
    if (wanted.inSwarm() && !daemons.node().info().isManager()) {
      // A worker has only its own copy.
      return networks.list().stream().filter(network -> wanted.is(network.spec())).findFirst();
    }
    return (wanted.inSwarm()
            ? networks.inCluster(network -> wanted.is(network.spec())).stream().findFirst()
            : Optional.<Network>empty())
        .or(
            () ->
                networks.list().stream()
                    .filter(network -> !network.isSwarmScoped() && wanted.is(network.spec()))
                    .findFirst());
  }

  public Optional<Network> read(NetworkRef wanted) {
    return waiter.read(wanted.toString(), () -> find(wanted));
  }

  /** How the containers are connected is read for the networks that {@code mayGo}. */
  public Inventory inventory(List<Network> networks, List<Network> mayGo, boolean withContainers) {
    Docker docker = daemons.node();
    List<Container> containers = withContainers ? docker.containers().list() : List.of();
    Map<String, Map<String, Endpoints.Choices>> choices = new HashMap<>();
    for (Container container : containers) {
      if (!container.isTask() && mayGo.stream().anyMatch(container::isOn)) {
        choices.put(container.id(), new Endpoints(docker).all(container.id()));
      }
    }
    return new Inventory(docker.apiMinor(), networks, containers, choices, Map.of());
  }

  /** One of a change's networks, as it is now. Fails if it is gone. */
  public Network require(NetworkRef network) {
    return read(network)
        .orElseThrow(
            () -> new Failure(ErrorCode.INCOMPLETE, "Somebody else has deleted " + network));
  }
}
