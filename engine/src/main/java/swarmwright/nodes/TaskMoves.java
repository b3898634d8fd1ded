package swarmwright.nodes;

import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.plan.Change;
import swarmwright.plan.Notes;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.StepContext;
import swarmwright.services.NodeChange;
import swarmwright.services.NodePause;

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
 * <p>The operator's placement comes first. A task that fits nowhere else goes to such a node once
 * the pause has ended, and there is no pause for a service with placement preferences.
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
    if (avoided.isEmpty()) {
      return;
    }
    List<Service> services =
        context.read(
            "the node's services",
            () ->
                context
                    .manager()
                    .services()
                    .list(
                        movableTasks().stream().map(Task::serviceId).collect(Collectors.toSet())));
    if (services.isEmpty()
        || services.stream().anyMatch(service -> service.spec().hasPreferences())) {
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
