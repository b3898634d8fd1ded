package swarmwright.nodes;

import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.plan.Change;
import swarmwright.plan.Notes;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.StepContext;
import swarmwright.services.NodeChange;
import swarmwright.services.NodePause;
import swarmwright.services.TaskSnapshot;
import swarmwright.swarm.Placement;
import swarmwright.swarm.Tasks;

/**
 * Keeps the drains of a run from moving a task more than twice, and counts its moves. A task and
 * its successors count as one.
 *
 * <p>Swarm may put a drained node's tasks on a node that is drained next. So some of the nodes that
 * the run has yet to drain are paused, for the moment in which Swarm chooses:
 *
 * <ul>
 *   <li>All of them, if a task has been moved before. The nodes that were drained last are empty,
 *       and have room.
 *   <li>Otherwise only those of the same batch, or of the next one if this node goes alone.
 * </ul>
 *
 * <p>The services' placement comes first. There is no pause if it would put two tasks of a service
 * on one node, or if a service has placement preferences. A task that fits nowhere else goes to a
 * paused node once the pause has ended.
 */
record TaskMoves(StepContext context, String nodeId) {
  /** The place in its service of each task that a drain has ended, by the task's ID. */
  private static final Notes.Topic<String> PLACES = new Notes.Topic<>("moves", String.class, true);

  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

  /**
   * Notes the tasks that are about to move, and returns the IDs of the nodes that they should
   * avoid.
   */
  Set<String> note() {
    List<Task> tasks = context.read("the node's tasks", this::movableTasks);
    Set<String> movedBefore = Set.copyOf(context.notes().all(PLACES).values());
    tasks.forEach(task -> context.notes().put(PLACES, task.id(), task.place()));
    if (tasks.isEmpty()) {
      return Set.of();
    }
    return tasks.stream().map(Task::place).anyMatch(movedBefore::contains)
        ? drainedBy(context.ahead())
        : nearestBatch();
  }

  void drainAvoiding(Set<String> avoided, Runnable drain) {
    List<Service> services =
        avoided.isEmpty() ? List.of() : context.read("the node's services", this::movableServices);
    if (services.isEmpty() || !context.read("their tasks", () -> canSpread(services, avoided))) {
      context.persist("the node to be drained", drain);
      return;
    }
    NodePause pause = new NodePause(context);
    pause.pause(node -> avoided.contains(node.id()));
    context.persist("the node to be drained", drain);
    context
        .waiter()
        .atMost(LONGEST_PAUSE)
        .tryUntil("its tasks to be given other nodes", () -> undecided(services));
    pause.resume(node -> true);
  }

  private List<Task> movableTasks() {
    return context.manager().services().tasksOn(nodeId).stream()
        .filter(task -> task.isWanted() && task.slot() > 0)
        .toList();
  }

  /** Whether each service's tasks are spread as well without those nodes as with them. */
  private boolean canSpread(List<Service> services, Set<String> avoided) {
    TaskSnapshot snapshot = TaskSnapshot.take(context.manager(), services);
    for (Service service : services) {
      Map<String, Long> homes = Tasks.homes(snapshot.of(service));
      List<String> unused =
          snapshot.nodes().stream()
              .filter(node -> node.takesTasks() && Placement.allows(service.spec(), node))
              .map(Node::id)
              .filter(id -> !homes.containsKey(id))
              .toList();
      long open = unused.stream().filter(id -> !avoided.contains(id)).count();
      if (service.spec().hasPreferences()
          || open < Math.min(unused.size(), homes.getOrDefault(nodeId, 0L))) {
        return false;
      }
    }
    return true;
  }

  private List<Service> movableServices() {
    return context
        .manager()
        .services()
        .list(movableTasks().stream().map(Task::serviceId).collect(Collectors.toSet()));
  }

  private List<String> undecided(List<Service> services) {
    return context.manager().services().tasksOf(services).stream()
        .filter(
            task ->
                task.isWanted()
                    && (task.nodeId().equals(nodeId)
                        || (task.nodeId().isEmpty() && !task.hasNoRoom())))
        .map(task -> "task " + task.id() + " has no new node")
        .toList();
  }

  private Set<String> nearestBatch() {
    List<PlannedChange> ahead = context.ahead();
    for (int index = 0; index < ahead.size() && context.batch().isEmpty(); index++) {
      if (ahead.get(index).change() instanceof Change.Batch batch) {
        return drainedBy(ahead.subList(index + 1, index + 1 + batch.size()));
      }
    }
    return drainedBy(ahead).stream().filter(context.batch()::contains).collect(Collectors.toSet());
  }

  private static Set<String> drainedBy(List<PlannedChange> changes) {
    return changes.stream()
        .flatMap(
            planned ->
                planned.change() instanceof NodeChange change && change.drain().isPresent()
                    ? Stream.of(change.currentId())
                    : Stream.empty())
        .collect(Collectors.toSet());
  }

  static Optional<String> describe(Notes notes) {
    Collection<Long> moves =
        notes.all(PLACES).values().stream()
            .collect(Collectors.groupingBy(place -> place, Collectors.counting()))
            .values();
    return moves.stream()
        .max(Comparator.naturalOrder())
        .map(
            most ->
                "Moved "
                    + moves.size()
                    + (moves.size() == 1 ? " task" : " tasks")
                    + " by drains, each at most "
                    + (most == 1 ? "once" : most == 2 ? "twice" : most + " times"));
  }
}
