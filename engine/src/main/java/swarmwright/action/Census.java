package swarmwright.action;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import swarmwright.cluster.Placement;
import swarmwright.cluster.Tasks;
import swarmwright.docker.Docker;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.plan.SavedService;

/** One look at the tasks and their nodes, by which a wait judges how far the services have got. */
record Census(Map<String, List<Task>> byService, List<Node> nodes, Set<String> ready) {
  static Census take(Docker manager) {
    return of(manager, manager.services().tasks());
  }

  static Census take(Docker manager, List<Service> services) {
    return of(manager, manager.services().tasksOf(services));
  }

  private static Census of(Docker manager, List<Task> tasks) {
    Map<String, List<Task>> byService = Tasks.byService(tasks);
    List<Node> nodes = manager.nodes().listSettled();
    return new Census(
        byService,
        nodes,
        nodes.stream().filter(Node::isReady).map(Node::id).collect(Collectors.toSet()));
  }

  List<Task> of(Service service) {
    return byService.getOrDefault(service.id(), List.of());
  }

  /** The record of a task on any other node may be out of date. */
  List<Task> onReadyNodes(Service service) {
    return of(service).stream().filter(task -> ready.contains(task.nodeId())).toList();
  }

  /** A node that is down, and that the service's constraints allow. */
  Optional<Node> absentNodeFor(Service service) {
    return nodes.stream()
        .filter(node -> !node.isReady() && Placement.allows(service.spec(), node))
        .findFirst();
  }

  int expected(Service service, SavedService saved) {
    return Placement.expectedTasks(service.spec(), saved.running(), nodes);
  }
}
