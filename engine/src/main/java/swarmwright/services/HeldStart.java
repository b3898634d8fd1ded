package swarmwright.services;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Services;
import swarmwright.docker.Task;
import swarmwright.docker.TaskState;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.StepContext;
import swarmwright.swarm.Placement;
import swarmwright.swarm.Tasks;

/**
 * Starts the tasks of held services on their own nodes, and with their own placement.
 *
 * <p>Docker ignores a change of a service's ports for each task whose placement differs from the
 * service's. A task that is created under a hold would therefore miss a port that is published next
 * month. So the task that is to stay is created in a round:
 *
 * <ol>
 *   <li>Every other node that the service could use is paused.
 *   <li>The service is updated without its hold, which creates the task.
 *   <li>As soon as the task has its node, the hold is set again, which restarts nothing.
 * </ol>
 *
 * <p>Services with the same nodes share a round, and the pause ends after the last round. At every
 * moment either the hold or the pause keeps a task from other nodes, also if the run is killed.
 * Labels record both, for {@link #recover}.
 *
 * @param ranBefore for each of the services, by ID, how many tasks it ran
 */
public record HeldStart(
    StepContext context, List<PlacementHold> holds, Map<String, Integer> ranBefore) {
  /** Docker acts on an update either at once or not at all. */
  private static final Duration PROMPT = Duration.ofSeconds(10);

  /** For the services that the current change holds. */
  public static HeldStart of(StepContext context) {
    ServiceChange change = context.change(ServiceChange.class);
    return new HeldStart(context, change.holds(), change.running());
  }

  /**
   * Recovers before a node's availability changes, also for the other nodes of a batch that was
   * killed. Their tasks could otherwise start on this node.
   */
  public static void recoverAll(StepContext context) {
    of(context).holdAgain();
    for (PlannedChange planned : context.ahead()) {
      if (planned.resumes().orElse(null) instanceof ServiceChange begun) {
        new HeldStart(context, begun.holds(), begun.running()).holdAgain();
      }
    }
    new NodePause(context).resume(node -> true);
  }

  /** The IDs of the services whose next restart can be one round. */
  public Set<String> startingInOneRound() {
    return read().stream()
        .filter(HeldService::restartsInOneRound)
        .map(HeldService::id)
        .collect(Collectors.toSet());
  }

  /**
   * Restarts services with these edits of their specs, by ID. An update that cannot be made now is
   * left to the caller, who makes it under the hold.
   */
  public void restart(Map<String, UnaryOperator<ServiceSpec>> edits) {
    Map<Set<String>, Map<String, UnaryOperator<ServiceSpec>>> rounds = new LinkedHashMap<>();
    List<HeldService> services = only(edits.keySet()).read();
    List<Node> nodes = services.isEmpty() ? List.of() : nodes();
    for (HeldService held : services) {
      UnaryOperator<ServiceSpec> edit = Objects.requireNonNull(edits.get(held.id()));
      Set<String> open = held.allowedAmong(nodes);
      if (held.fits(edit.apply(held.spec()).replicas(), open)) {
        rounds.computeIfAbsent(open, unused -> new HashMap<>()).put(held.id(), edit);
      }
    }
    if (!rounds.isEmpty()) {
      rounds.forEach(this::round);
      recover();
    }
  }

  /**
   * Gives each service's waiting tasks a node that its hold allows, and whose ID {@code suits} it.
   * Then it recovers.
   */
  public void placeWaitingTasks(BiPredicate<HeldService, String> suits) {
    Map<Set<String>, Map<String, UnaryOperator<ServiceSpec>>> rounds = new LinkedHashMap<>();
    List<HeldService> waiting = read().stream().filter(held -> !held.unplaced().isEmpty()).toList();
    List<Node> nodes = waiting.isEmpty() ? List.of() : nodes();
    for (HeldService held : waiting) {
      Set<String> open =
          held.allowedAmong(nodes).stream()
              .filter(id -> suits.test(held, id))
              .collect(Collectors.toSet());
      if (held.fits(held.tasksOn(open) + held.unplaced().size(), open)
          && Requeue.canBegin(held.service(), held.tasks(), nodes)) {
        rounds
            .computeIfAbsent(open, unused -> new HashMap<>())
            .put(held.id(), spec -> Requeue.allAtOnce(PlacementGate.open(spec)));
      }
    }
    rounds.forEach(this::round);
    recover();
  }

  /**
   * Restarts, on the same node, the tasks that were created under their hold after all. A service
   * does so on one node at a time, and only while it is whole.
   *
   * @param awaitTasks waits until the tasks run again
   */
  void renewTasks(Runnable awaitTasks) {
    Map<String, Set<String>> renewed = new HashMap<>();
    for (Map<String, String> next = nextRenewals(renewed);
        !next.isEmpty();
        next = nextRenewals(renewed)) {
      Map<String, String> homes = next;
      HeldStart subset = only(homes.keySet());
      subset.evict(homes);
      subset.placeWaitingTasks((held, node) -> node.equals(homes.get(held.id())));
      awaitTasks.run();
    }
    for (HeldService held : toRenew()) {
      context.warn(
          "A task of service "
              + held.name()
              + " could not be restarted without its hold. Until it next restarts, Docker"
              + " ignores a change of the service's ports alone.");
    }
  }

  /**
   * Cleans up after a round, or after a run that was killed in one: sets each hold again, and
   * resumes the paused nodes.
   */
  public void recover() {
    if (!holds.isEmpty()) {
      holdAgain();
      new NodePause(context).resume(node -> true);
    }
  }

  private void round(Set<String> open, Map<String, UnaryOperator<ServiceSpec>> edits) {
    HeldStart subset = only(edits.keySet());
    List<ServiceSpec> unheldSpecs =
        subset.read().stream().map(held -> held.lifted(PlacementGate.open(held.spec()))).toList();
    NodePause pause = new NodePause(context);
    pause.pause(
        node ->
            !open.contains(node.id())
                && unheldSpecs.stream().anyMatch(spec -> Placement.allows(spec, node)));
    Function<HeldService, List<String>> lift =
        held -> {
          UnaryOperator<ServiceSpec> edit = Objects.requireNonNull(edits.get(held.id()));
          return held.isHeld()
              ? update(held, held.lifted(edit.apply(held.spec())))
              : outdatedTasks(held);
        };
    context
        .waiter()
        .atMost(PROMPT)
        .tryUntil("the held services to create their tasks", () -> subset.each(lift));
    pause.resume(node -> open.contains(node.id()));
    subset.awaitNodes();
    subset.holdAgain();
  }

  private void awaitNodes() {
    AtomicBoolean stuck = new AtomicBoolean();
    context
        .waiter()
        .unless(stuck::get)
        .tryUntil("the held tasks to be given their nodes", () -> unplacedTasks(stuck));
  }

  private List<String> unplacedTasks(AtomicBoolean stuck) {
    List<HeldService> behind =
        readOnce().stream().filter(held -> !held.isHeld() && held.tasksToPlace() > 0).toList();
    stuck.set(behind.stream().allMatch(held -> held.tasks().stream().anyMatch(Task::hasNoRoom)));
    List<String> outstanding = new ArrayList<>();
    for (HeldService held : behind) {
      String text = "service " + held.name() + " lacks a task" + Tasks.trouble(held.tasks());
      outstanding.addAll(Collections.nCopies(held.tasksToPlace(), text));
    }
    return outstanding;
  }

  /**
   * A waiting task that was created without the hold must be gone before any node is resumed, or it
   * could go there.
   */
  private void holdAgain() {
    context.until("the services to be held again", () -> each(this::tryHold));
  }

  private List<String> tryHold(HeldService held) {
    if (held.isEvicting()) {
      return List.of("a task of service " + held.name() + " is still stopping");
    }
    return held.heldAgain()
        .map(spec -> update(held, spec))
        .orElseGet(() -> replaceOutdatedTasks(held));
  }

  /** With the service's own update policy, Docker would wait for ever for the first task to run. */
  private List<String> replaceOutdatedTasks(HeldService held) {
    List<String> outdated = outdatedTasks(held);
    if (outdated.isEmpty()
        || context.manager().nodes().list().stream().noneMatch(Node::isPausedByRun)) {
      return List.of();
    }
    return held.spec().keeps(ServiceSpec.Kept.UPDATE_POLICY)
        ? outdated
        : update(held, Requeue.allAtOnce(held.spec()));
  }

  /** For each service, by ID, the node on which it restarts next. No node is tried twice. */
  private Map<String, String> nextRenewals(Map<String, Set<String>> renewed) {
    Map<String, String> next = new HashMap<>();
    List<HeldService> services = toRenew();
    List<Node> nodes = services.isEmpty() ? List.of() : nodes();
    for (HeldService held : services) {
      Set<String> tried = renewed.computeIfAbsent(held.id(), unused -> new HashSet<>());
      held.nodesToRenew().stream()
          .filter(held.allowedAmong(nodes)::contains)
          .filter(
              node -> held.fits(held.tasksOn(Set.of(node)) + held.unplaced().size(), Set.of(node)))
          .filter(node -> Requeue.canBegin(held.service(), held.tasks(), nodes))
          .filter(tried::add)
          .findFirst()
          .ifPresent(node -> next.put(held.id(), node));
    }
    return next;
  }

  /**
   * The successor must not start on the data while the task still runs, and Docker would not wait
   * for that.
   */
  private void evict(Map<String, String> homes) {
    context.until(
        "the tasks that started under a hold to stop",
        () -> each(held -> tryEvict(held, Objects.requireNonNull(homes.get(held.id())))));
  }

  private List<String> tryEvict(HeldService held, String node) {

    if (!PlacementGate.isClosed(held.spec())) {
      return update(held, PlacementGate.closeAndEvict(held.hold().setOn(held.spec()), node));
    }
    return held.tasks().stream()
        .filter(
            task ->
                task.nodeId().equals(node)
                    ? task.isLive()
                    : task.isWanted() && task.state() == TaskState.NEW)
        .map(task -> "a task of service " + held.name() + " is " + task.state())
        .toList();
  }

  private static List<String> outdatedTasks(HeldService held) {
    int placement = held.spec().placement();
    return held.unplaced().stream()
        .filter(task -> task.placement() != placement)
        .map(task -> "a waiting task of service " + held.name() + " has yet to be replaced")
        .toList();
  }

  private List<String> update(HeldService held, ServiceSpec spec) {
    return List.of(new ServiceUpdates(context).submit(held.service(), spec));
  }

  private List<HeldService> toRenew() {
    return read().stream().filter(held -> held.isHome() && !held.nodesToRenew().isEmpty()).toList();
  }

  private HeldStart only(Set<String> ids) {
    return new HeldStart(
        context, holds.stream().filter(hold -> ids.contains(hold.serviceId())).toList(), ranBefore);
  }

  private List<String> each(Function<HeldService, List<String>> attempt) {
    return readOnce().stream().flatMap(held -> attempt.apply(held).stream()).toList();
  }

  public List<HeldService> read() {
    return context.read("the held services", this::readOnce);
  }

  /**
   * A service that has lost its mark has been deployed again by somebody else, and is no longer
   * held.
   */
  private List<HeldService> readOnce() {
    Map<String, PlacementHold> byId =
        holds.stream()
            .filter(PlacementHold::narrows)
            .collect(Collectors.toMap(PlacementHold::serviceId, hold -> hold));
    Services api = context.manager().services();
    List<Service> services =
        api.list(byId.keySet()).stream().filter(service -> service.isMarked()).toList();
    Map<String, List<Task>> tasks = Tasks.byService(api.tasksOf(services));
    return services.stream()
        .map(
            service ->
                new HeldService(
                    service,
                    Objects.requireNonNull(byId.get(service.id())),
                    tasks.getOrDefault(service.id(), List.of()),
                    ranBefore.getOrDefault(service.id(), 0)))
        .toList();
  }

  private List<Node> nodes() {
    return context.read("the list of nodes", context.manager().nodes()::listSettled);
  }
}
