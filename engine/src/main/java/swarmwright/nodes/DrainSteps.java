package swarmwright.nodes;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import swarmwright.docker.Availability;
import swarmwright.docker.Docker;
import swarmwright.docker.Node;
import swarmwright.docker.NodeSpec;
import swarmwright.docker.NodeStatus;
import swarmwright.docker.Nodes;
import swarmwright.docker.Role;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceMark;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Services;
import swarmwright.docker.Task;
import swarmwright.observe.Observer;
import swarmwright.plan.StepContext;
import swarmwright.probe.OverlayCheck;
import swarmwright.services.Drain;
import swarmwright.services.HeldService;
import swarmwright.services.HeldStart;
import swarmwright.services.NodeChange;
import swarmwright.services.PlacementGate;
import swarmwright.services.PlacementHold;
import swarmwright.services.ServiceRestore;
import swarmwright.services.ServiceUpdates;
import swarmwright.swarm.Placement;
import swarmwright.swarm.Tasks;

/** Takes a node out of service, and puts it back as it was. */
record DrainSteps(StepContext context) {
  private static final Duration GOSSIP = Duration.ofSeconds(75);

  /** A daemon compares its tables with another's every 30 s. */
  private static final Duration GOSSIP_TABLES = Duration.ofSeconds(40);

  private Drain saved() {
    return context.change(NodeChange.class).drain().orElseThrow();
  }

  private String nodeId() {
    return context.change(NodeChange.class).currentId();
  }

  /** Sends the node's tasks away, and does not wait for them. */
  void start() {
    String id = nodeId();
    HeldStart.recoverAll(context);
    TaskMoves moves = new TaskMoves(context, id);
    Set<String> avoided = moves.note();
    hold();
    moveHeldTasks(HeldStart.of(context), id);
    moves.drainAvoiding(avoided, () -> setDrained(id));
  }

  void drain() {
    start();
    String id = nodeId();
    AtomicBoolean stuck = new AtomicBoolean();
    context.waiter().unless(stuck::get).until("the node to be drained", () -> tryDrain(id, stuck));
  }

  private List<String> tryDrain(String id, AtomicBoolean stuck) {
    // A node that is Down, or has left, reports nothing, so its tasks are not waited for.
    if (setDrained(id).filter(Node::isReady).isEmpty()) {
      return List.of();
    }
    List<String> outstanding =
        new ArrayList<>(
            saved().allowsDowntime() ? List.of() : shortOfTasks(Optional.of(id), stuck));
    context.manager().services().tasksOn(id).stream()
        .filter(Task::isLive)
        .forEach(task -> outstanding.add("task " + task.id() + " is " + task.state() + " there"));
    return outstanding;
  }

  /**
   * Moves held tasks that have no local data to another node that their hold allows. A {@link
   * PlacementGate} keeps them pending until that node is chosen.
   */
  private void moveHeldTasks(HeldStart held, String id) {
    if (saved().holds().stream().allMatch(hold -> hold.homes() > 0)) {
      return;
    }
    List<Node> others = context.listNodes().stream().filter(node -> !node.id().equals(id)).toList();
    Predicate<HeldService> moves =
        service ->
            service.hold().homes() == 0
                && service.tasksOn(Set.of(id)) > 0
                && !service.allowedAmong(others).isEmpty();
    if (held.read().stream().noneMatch(moves)) {
      return;
    }
    Services services = context.manager().services();
    context.persist(
        "the held tasks to wait for their next node",
        () ->
            held.read().stream()
                .filter(moves)
                .filter(each -> !PlacementGate.isClosed(each.spec()))
                .forEach(
                    each -> services.update(each.service(), PlacementGate.close(each.spec()))));
    context.until(
        "the held tasks to leave the node",
        () -> {
          setDrained(id);
          return held.read().stream()
              .filter(moves)
              .map(service -> "service " + service.name() + " has a task there")
              .toList();
        });
    held.placeWaitingTasks((service, node) -> PlacementGate.isClosed(service.spec()));
  }

  private Optional<Node> setDrained(String id) {
    return context.manager().nodes().edit(id, spec -> spec.withAvailability(Availability.DRAIN));
  }

  private void hold() {
    for (PlacementHold hold : saved().holds()) {
      context.until("service " + hold.service() + " to be held with its data", () -> trySet(hold));
    }
  }

  private List<String> trySet(PlacementHold hold) {
    List<String> errors = new ArrayList<>();
    for (Service service : context.manager().services().list(Set.of(hold.serviceId()))) {
      if (service.mark() != ServiceMark.HELD) {
        ServiceSpec held = hold.setOn(service.spec()).with(ServiceMark.HELD);
        new ServiceUpdates(context).update(service, held).ifPresent(errors::add);
      }
    }
    return errors;
  }

  /**
   * Restores the node's availability. A service that does not recover is reported, but the journal
   * is not kept for it, because another run could do no more.
   */
  void reopen(boolean awaitsNode) {
    String id = nodeId();
    Nodes nodes = context.manager().nodes();
    if (awaitsNode) {
      Predicate<Node> isBack =
          node -> node.isReady() && (node.isReachable() || node.spec().role() != Role.MANAGER);
      List<String> notYet =
          List.of("the managers do not see it as a ready " + saved().spec().role());
      context.until(
          "the node to be ready",
          () -> nodes.find(id).filter(isBack).isPresent() ? List.of() : notYet);
      awaitGossip(id);
    }
    HeldStart.recoverAll(context);
    HeldStart held = HeldStart.of(context);
    Availability before = saved().spec().availability();
    if (before == Availability.ACTIVE
        && held.read().stream().anyMatch(service -> !service.unplaced().isEmpty())) {
      // While the node is paused, the tasks that were created under a hold cannot start on it.
      Predicate<Node> isDrained = node -> node.spec().availability() == Availability.DRAIN;
      context.persist(
          "the node to be paused", () -> nodes.find(id).filter(isDrained).ifPresent(nodes::pause));
      held.placeWaitingTasks((service, node) -> node.equals(id));
    }
    UnaryOperator<NodeSpec> restore =
        spec -> spec.availability() == Availability.DRAIN ? spec.withAvailability(before) : spec;
    context.persist("the node to be " + before, () -> nodes.edit(id, restore));
    if (!saved().holds().isEmpty()) {
      Map<String, Integer> ran = new HashMap<>();
      for (PlacementHold hold : saved().holds()) {
        ran.put(hold.serviceId(), saved().running().getOrDefault(hold.serviceId(), 0));
      }
      new ServiceRestore(context, ran, saved().holds()).settle();
    }
    AtomicBoolean stuck = new AtomicBoolean();
    context
        .waiter()
        .unless(stuck::get)
        .tryUntil("the services to be whole", () -> shortOfTasks(Optional.empty(), stuck))
        .forEach(
            lack -> context.shortfall("Now " + lack + "; see \"docker service ps --no-trunc\"."));
  }

  /**
   * A sole manager knows no peers after a restart, so its tasks reach no others until the other
   * nodes reconnect, and it has their addresses on the ingress network. A timeout is no failure
   * here, because the probe checks the paths later.
   */
  private void awaitGossip(String id) {
    Docker manager = context.manager();
    boolean hasOthers =
        context.listNodes().stream()
            .anyMatch(node -> !node.id().equals(id) && node.state() != NodeStatus.DOWN);
    if (!hasOthers || !context.read("the manager's ID", manager::info).nodeId().equals(id)) {
      return;
    }
    List<String> notYet = List.of("the others look for it once a minute");
    context
        .waiter()
        .atMost(GOSSIP)
        .tryUntil(
            "the node to be back in gossip",
            () ->
                context
                        .ingressId()
                        .filter(ingress -> Observer.peers(manager, ingress).size() < 2)
                        .isPresent()
                    ? notYet
                    : List.of());
    new OverlayCheck(context).explore(manager, GOSSIP_TABLES);
  }

  /** Lists the services that lack tasks, and sets {@code stuck} if waiting helps none of them. */
  private List<String> shortOfTasks(Optional<String> withoutNode, AtomicBoolean stuck) {
    Predicate<String> counts = id -> !withoutNode.equals(Optional.of(id));
    List<Service> services = context.manager().services().list(saved().running().keySet());
    List<Task> tasks = context.manager().services().tasksOf(services);
    Map<String, List<Task>> everywhere = Tasks.byService(tasks);
    boolean areAllStuck = true;
    List<Node> nodes =
        context.manager().nodes().listSettled().stream()
            .filter(node -> counts.test(node.id()))
            .toList();
    Map<String, List<Task>> elsewhere =
        Tasks.byService(tasks.stream().filter(task -> counts.test(task.nodeId())).toList());
    List<String> outstanding = new ArrayList<>();
    for (Service service : services) {
      List<Task> remaining = elsewhere.getOrDefault(service.id(), List.of());
      int expected =
          Placement.expectedTasks(
              service.spec(), saved().running().getOrDefault(service.id(), 0), nodes);
      // While the node is away, a task that the others have no room for waits for it.
      long crowdedOut =
          withoutNode.isEmpty() ? 0 : remaining.stream().filter(Task::isCrowdedOut).count();
      int running = Tasks.running(remaining);
      String name = service.name();
      if (crowdedOut >= expected && expected > 0 && running == 0) {
        context.warn(
            "Service " + name + " was down during a drain, as no other node had room for it.");
      }
      if (running + crowdedOut < expected) {
        areAllStuck &= Tasks.areStuck(everywhere.getOrDefault(service.id(), List.of()));
        outstanding.add(
            "service %s runs %s of %s tasks%s"
                .formatted(name, running, expected, Tasks.trouble(remaining)));
      }
    }
    stuck.set(areAllStuck && !outstanding.isEmpty());
    return outstanding;
  }
}
