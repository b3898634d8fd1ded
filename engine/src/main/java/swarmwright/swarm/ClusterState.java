package swarmwright.swarm;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.address.Subnet;
import swarmwright.docker.Attachment;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Node;
import swarmwright.docker.NodeSpec;
import swarmwright.docker.Port;
import swarmwright.docker.Service;
import swarmwright.docker.Task;

/**
 * A snapshot of what the managers know. It is indexed, because a plan looks up each node and
 * network in turn.
 */
public final class ClusterState {
  private final List<Network> networks;
  private final List<String> peers;
  private final List<Node> nodes;
  private final List<Service> services;
  private final List<Task> tasks;
  private final Map<String, Node> nodesById = new HashMap<>();
  private final Map<String, Service> servicesById = new HashMap<>();
  private final Map<String, List<Service>> servicesByNetwork = new HashMap<>();
  private final List<Service> globalJobs;
  private final Function<Service, Optional<NodeAffinity>> affinities;
  private final Map<String, List<Task>> tasksByService;
  private final Map<String, List<Task>> tasksByNode;

  public ClusterState(
      List<Network> networks,
      List<String> peers,
      List<Node> nodes,
      List<Service> services,
      List<Task> tasks) {
    this(networks, peers, nodes, services, tasks, service -> Optional.empty());
  }

  private ClusterState(
      List<Network> networks,
      List<String> peers,
      List<Node> nodes,
      List<Service> services,
      List<Task> tasks,
      Function<Service, Optional<NodeAffinity>> affinities) {
    this.affinities = affinities;
    this.networks = networks;
    this.peers = peers;
    this.nodes = nodes;
    this.services = services;
    this.tasks = tasks;
    nodes.forEach(node -> nodesById.put(node.id(), node));
    for (Service service : services) {
      servicesById.put(service.id(), service);
      service.spec().attachments().stream()
          .map(Attachment::target)
          .distinct()
          .forEach(
              id ->
                  servicesByNetwork.computeIfAbsent(id, unused -> new ArrayList<>()).add(service));
    }
    globalJobs = services.stream().filter(service -> service.spec().isGlobalJob()).toList();
    tasksByService = Tasks.byService(tasks);
    tasksByNode = tasks.stream().collect(Collectors.groupingBy(Task::nodeId));
  }

  /**
   * Adds the node affinities that the nodes or the operator report. Other services' affinities are
   * derived from their specs.
   */
  public ClusterState withAffinities(Function<Service, Optional<NodeAffinity>> known) {
    return new ClusterState(networks, peers, nodes, services, tasks, known);
  }

  ClusterState withRestored(String nodeId, NodeSpec spec) {
    List<Node> restored =
        nodes.stream().map(node -> node.id().equals(nodeId) ? node.restored(spec) : node).toList();
    return new ClusterState(networks, peers, restored, services, tasks);
  }

  public NodeAffinity affinityOf(Service service) {
    return affinities
        .apply(service)
        .orElseGet(
            () -> NodeAffinity.of(service.spec(), service.spec().mounts(), tasksOf(service)));
  }

  public Optional<Service> service(String id) {
    return Optional.ofNullable(servicesById.get(id));
  }

  /** The networks in the managers' store. Ghost networks on nodes are not included. */
  public List<Network> networks() {
    return networks;
  }

  /** The addresses that gossip about the ingress network. */
  public List<String> peers() {
    return peers;
  }

  public List<Node> nodes() {
    return nodes;
  }

  public List<Service> services() {
    return services;
  }

  public List<Service> globalJobs() {
    return globalJobs;
  }

  /** The live tasks, including the attachment tasks of standalone containers. */
  public List<Task> tasks() {
    return tasks;
  }

  public List<Task> tasksOf(Service service) {
    return tasksByService.getOrDefault(service.id(), List.of());
  }

  public List<Task> tasksOn(String nodeId) {
    return tasksByNode.getOrDefault(nodeId, List.of());
  }

  /** The services that have a wanted task on the node, by name. */
  public List<Service> servicesOn(String nodeId) {
    return tasksOn(nodeId).stream()
        .filter(Task::isWanted)
        .map(Task::serviceId)
        .distinct()
        .flatMap(id -> Stream.ofNullable(servicesById.get(id)))
        .sorted(Comparator.comparing(Service::name))
        .toList();
  }

  public Optional<Network> ingress() {
    return networks.stream().filter(Network::isIngress).findFirst();
  }

  /** No node can join an ingress network that was never allocated. */
  public Optional<String> usableIngressId() {
    return ingress().filter(Network::isAllocated).map(Network::id);
  }

  public Optional<Node> node(String id) {
    return Optional.ofNullable(nodesById.get(id));
  }

  public List<Node> nodesBut(String id) {
    return nodes.stream().filter(node -> !node.id().equals(id)).toList();
  }

  public List<Service> usersOf(Network network) {
    return network.isIngress()
        ? services.stream().filter(service -> service.spec().usesIngress()).toList()
        : List.copyOf(servicesByNetwork.getOrDefault(network.id(), List.of()));
  }

  /** The ranges that placeholders keep the swarm from handing out. */
  public List<Subnet> heldRanges() {
    return networks.stream()
        .map(Network::spec)
        .filter(NetworkSpec::isPlaceholder)
        .flatMap(spec -> spec.subnets().stream())
        .toList();
  }

  public Map<String, String> serviceNames() {
    return services.stream().collect(Collectors.toMap(Service::id, Service::name));
  }

  /** The TCP ports that the routing mesh publishes. */
  public List<Integer> publishedPorts() {
    return services.stream()
        .flatMap(service -> service.ports().stream())
        .filter(port -> port.usesIngress() && port.protocol().equals("tcp"))
        .map(Port::published)
        .sorted()
        .toList();
  }

  /** Says whether each node has joined the ingress network or, if there is none, has removed it. */
  public List<MeshEvidence.Verdict> verdicts(Map<String, NodeState> reports) {
    return ingress()
        .map(network -> MeshEvidence.judge(network.id(), nodes, peers, reports))
        .orElseGet(() -> MeshEvidence.judgeAbsence(nodes, reports));
  }
}
