package swarmwright.observe;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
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
import swarmwright.docker.Task;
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
 * Reads the cluster and its nodes, and retries after transient errors.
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

  /** Reads the cluster once, without retrying. */
  public static ClusterState cluster(Docker manager, Depth depth, List<Node> nodes) {
    List<Network> networks = manager.networks().inCluster(network -> true);
    List<String> peers =
        networks.stream()
            .filter(Network::isIngress)
            .flatMap(ingress -> peers(manager, ingress.id()).stream())
            .toList();
    if (depth == Depth.NETWORKS_AND_NODES) {
      return new ClusterState(networks, peers, nodes, List.of(), List.of());
    }
    List<Service> services = manager.services().list();
    Set<Task> tasks = new LinkedHashSet<>(manager.services().tasks());
    tasks.addAll(manager.services().attachments());
    return new ClusterState(networks, peers, nodes, services, Tasks.live(List.copyOf(tasks)));
  }

  /** When tasks are wanted, first waits until a new leader has heard from every node. */
  public ClusterState cluster(Depth depth) {
    Docker manager = daemons.manager();
    Supplier<List<Node>> nodes =
        depth == Depth.EVERYTHING ? manager.nodes()::listSettled : manager.nodes()::list;
    return waiter.read("the swarm's state", () -> cluster(manager, depth, nodes.get()));
  }

  /**
   * Reads only what a drain of the node affects: the nodes, and the services with a task on it,
   * with all their tasks. If one of those services reserves resources or host ports, other tasks
   * limit where it can go, so everything is read.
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
              List<Task> tasks = Tasks.live(manager.services().tasksOf(services));
              return new ClusterState(List.of(), List.of(), nodes, services, tasks);
            });
    return near.services().stream().map(Service::spec).anyMatch(Capacity::matters)
        ? cluster(Depth.EVERYTHING)
        : near;
  }

  public static List<String> peers(Docker manager, String networkId) {
    return manager.networks().inspect(networkId).map(Network::peers).orElse(List.of());
  }

  /**
   * Reads a plan's input: this node, and also the cluster if a {@code depth} is given and a manager
   * answers.
   */
  public Observation observe(Optional<Depth> depth) {
    Docker manager = daemons.manager();
    Info info = manager.info();
    boolean readsCluster = depth.isPresent() && info.isManager();
    Supplier<List<String>> attempt =
        () ->
            manager.nodes().find(info.nodeId()).isPresent()
                ? List.of()
                : List.of("it has no node record");
    List<String> silence =
        readsCluster ? waiter.atMost(ELECTION).tryUntil("a leader", attempt) : List.of();
    Optional<ClusterState> cluster =
        depth.filter(unused -> readsCluster && silence.isEmpty()).map(this::cluster);
    NodeState own =
        node(daemons.node(), daemons.managerHost().isEmpty() ? info : daemons.node().info(), true);
    return new Observation(
        info,
        String.join(" ", silence),
        cluster,
        Map.of(own.key(), own),
        new ReachedServers(this, Map.of(), Map.of()));
  }

  /** Adds the daemons in {@code nodes}. With {@code all}, fails if one of them does not answer. */
  public Observation withNodes(Observation observation, boolean all) {
    Map<String, NodeState> nodes = new LinkedHashMap<>(observation.nodes());
    if (!daemons.others().isEmpty()) {
      nodes(all).forEach(nodes::putIfAbsent);
    }
    return observation.with(nodes, observation.servers());
  }

  /** Reads each daemon's current networks, by node key. */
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

  /**
   * Reads the daemon at {@code docker_host}, with this machine's routes and links if it is local.
   */
  public NodeState own() {
    return node(daemons.node(), daemons.node().info(), isAtHome);
  }

  public static NodeState node(Docker docker, Info info, boolean withHost) {
    boolean seesHost = withHost && docker.connection().isLocal();
    List<NetworkCopy> networks = new ArrayList<>();
    for (Network listed : docker.networks().list()) {
      boolean needsEndpoints =
          (listed.isIngress() && listed.isAllocated()) || listed.name().equals(Network.GWBRIDGE);
      Optional<Network> network =
          needsEndpoints ? docker.networks().inspect(listed.id()) : Optional.of(listed);
      network.map(NetworkCopy::of).ifPresent(networks::add);
    }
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
        seesHost && HostNetwork.hasIpvs());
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

  /**
   * Returns the ID of the cluster's ingress network, or of the node's own if there is no manager.
   */
  public Optional<String> ingressId() {
    if (!hasManager()) {
      return waiter.read("the node's state", this::own).ownIngressId();
    }
    List<Network> found =
        waiter.read(
            "the ingress network",
            () -> daemons.manager().networks().inCluster(Network::isIngress));
    return found.stream().filter(Network::isAllocated).map(Network::id).findFirst();
  }

  /** Looks a network up once. A manager returns the cluster's copy, and never a ghost network. */
  public Optional<Network> find(NetworkRef wanted) {
    Networks networks = daemons.node().networks();
    Predicate<Network> isWanted = network -> wanted.is(network.spec());
    if (wanted.inSwarm() && !daemons.node().info().isManager()) {
      // A worker has only its own copy.
      return networks.list().stream().filter(isWanted).findFirst();
    }
    List<Network> found = wanted.inSwarm() ? networks.inCluster(isWanted) : List.of();
    return found.isEmpty()
        ? networks.list().stream()
            .filter(isWanted)
            .filter(each -> !each.isSwarmScoped())
            .findFirst()
        : Optional.of(found.get(0));
  }

  public Optional<Network> read(NetworkRef wanted) {
    return waiter.read(wanted.toString(), () -> find(wanted));
  }

  /**
   * Also reads the endpoint settings of the standalone containers on the networks in {@code mayGo}.
   */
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

  /** Reads a network that a change depends on, and fails if it has been deleted. */
  public Network require(NetworkRef network) {
    return read(network)
        .orElseThrow(
            () -> new Failure(ErrorCode.INCOMPLETE, "Somebody else has deleted " + network));
  }
}
