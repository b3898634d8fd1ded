package swarmwright.services;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import swarmwright.docker.Docker;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.swarm.Placement;
import swarmwright.swarm.Tasks;

/** The tasks and nodes at one moment, from which a wait judges the services' progress. */
public record TaskSnapshot(Map<String, List<Task>> byService, List<Node> nodes, Set<String> ready) {
  public static TaskSnapshot take(Docker manager) {
    return of(manager, manager.services().tasks());
  }

  public static TaskSnapshot take(Docker manager, List<Service> services) {
    return of(manager, manager.services().tasksOf(services));
  }

  private static TaskSnapshot of(Docker manager, List<Task> tasks) {
    Map<String, List<Task>> byService = Tasks.byService(tasks);
    List<Node> nodes = manager.nodes().listSettled();
    return new TaskSnapshot(
        byService,
        nodes,
        nodes.stream().filter(Node::isReady).map(Node::id).collect(Collectors.toSet()));
  }

  public List<Task> of(Service service) {
    return byService.getOrDefault(service.id(), List.of());
  }

  /** The record of a task on any other node may be out of date. */
  public List<Task> onReadyNodes(Service service) {
    return of(service).stream().filter(task -> ready.contains(task.nodeId())).toList();
  }

  /** A node that is down, and that the service's constraints allow. */
  public Optional<Node> absentNodeFor(Service service) {
    return nodes.stream()
        .filter(node -> !node.isReady() && Placement.allows(service.spec(), node))
        .findFirst();
  }

  public int expected(Service service, SavedService saved) {
    return Placement.expectedTasks(service.spec(), saved.running(), nodes);
  }
}
