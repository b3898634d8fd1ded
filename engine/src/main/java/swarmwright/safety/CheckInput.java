package swarmwright.safety;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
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

  /** Call this only for a plan that has services. */
  ClusterState cluster() {
    return swarm.orElseThrow();
  }

  /** Looks at one thing on a node, and adds what it finds. */
  interface NodeCheck<T> {
    void find(NodeRemovals node, T item, List<Dependency> found);
  }

  /** Applies a check to each node whose networks or containers the plan touches. */
  Stream<Dependency> onEachNode(BiConsumer<NodeRemovals, List<Dependency>> check) {
    return removals.nodes.values().stream()
        .flatMap(
            node -> {
              List<Dependency> found = new ArrayList<>();
              check.accept(node, found);
              return found.stream().map(each -> each.on(node.hostname));
            });
  }

  /** Applies a check to each host that could be read, and on which a bridge is recreated. */
  Stream<Dependency> onEachHost(NodeCheck<HostReport> check) {
    return onEachNode(
        (node, found) -> {
          if (!node.bridges().isEmpty()) {
            servers.host(node.key).ifPresent(host -> check.find(node, host, found));
          }
        });
  }

  /** Applies a check to each standalone container of the nodes that the plan touches. */
  Stream<Dependency> onEachContainer(NodeCheck<ContainerDetail> check) {
    return onEachNode(
        (node, found) -> containersOf(node).forEach(each -> check.find(node, each, found)));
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
