package swarmwright.safety;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import swarmwright.docker.ContainerDetail;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.HostReport;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.ServerSurvey;
import swarmwright.swarm.Servers;

/** All that a check may look at. */
record CheckInput(
    Removals removals,
    Optional<ClusterState> swarm,
    Map<String, NodeState> nodes,
    Servers servers,
    Set<String> accepted,
    Duration patience,
    RunningImages images) {

  /** Ask only for a plan that has services. */
  ClusterState cluster() {
    return swarm.orElseThrow();
  }

  /** Applies a check to each node whose networks or containers the plan touches. */
  Stream<Dependency> onEachNode(Function<NodeRemovals, Stream<Dependency>> check) {
    return removals.nodes.values().stream()
        .flatMap(node -> check.apply(node).map(found -> found.on(node.hostname)));
  }

  /** The same, for the nodes where a bridge is made anew and whose host could be read. */
  Stream<Dependency> onEachHost(BiFunction<NodeRemovals, HostReport, Stream<Dependency>> check) {
    return onEachNode(
        node ->
            node.bridges().isEmpty()
                ? Stream.empty()
                : servers().host(node.key).stream().flatMap(host -> check.apply(node, host)));
  }

  /** The same, for each standalone container of those nodes. */
  Stream<Dependency> onEachContainer(
      BiFunction<NodeRemovals, ContainerDetail, Stream<Dependency>> check) {
    return onEachNode(
        node -> containersOf(node).stream().flatMap(container -> check.apply(node, container)));
  }

  Optional<ServerSurvey> surveyOf(String nodeKey) {
    return Optional.ofNullable(servers().surveys().get(nodeKey));
  }

  List<ContainerDetail> containersOf(NodeRemovals node) {
    return surveyOf(node.key).map(ServerSurvey::containers).orElse(List.of());
  }

  /** The running tasks of the service that the plan stops. */
  List<Task> replacedTasks(Service service) {
    return cluster().tasksOf(service).stream()
        .filter(task -> task.isRunning() && removals.replaces(service, task.nodeId()))
        .toList();
  }

  String nameOf(String nodeId) {
    return cluster().node(nodeId).map(Node::name).orElse(nodeId);
  }
}
