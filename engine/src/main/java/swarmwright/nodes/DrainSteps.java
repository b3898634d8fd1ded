package swarmwright.nodes;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import swarmwright.docker.Availability;
import swarmwright.docker.Docker;
import swarmwright.docker.Node;
import swarmwright.docker.NodeStatus;
import swarmwright.docker.Nodes;
import swarmwright.docker.Role;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceMark;
import swarmwright.docker.Task;
import swarmwright.observe.Observer;
import swarmwright.plan.StepContext;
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

  private Drain saved() {
    return context.change(NodeChange.class).drain().orElseThrow();
  }

  private String nodeId() {
    return context.change(NodeChange.class).currentId();
  }

  void drain() {
    String id = nodeId();
    HeldStart held = HeldStart.of(context);
    held.recover();
    hold();
    moveHeldTasks(held, id);
    AtomicBoolean stuck = new AtomicBoolean();
    context
        .waiter()
        .unless(stuck::get)
        .until(
            "the node to be drained",
            () -> {
              // A node that is Down, or has left, reports nothing, so its tasks are not waited for.
              if (context
                  .manager()
                  .nodes()
                  .edit(id, spec -> spec.withAvailability(Availability.DRAIN))
                  .filter(Node::isReady)
                  .isEmpty()) {
                return List.of();
              }
              List<String> outstanding =
                  new ArrayList<>(saved().allowsDowntime() ? List.of() : shortOfTasks(id, stuck));
              context.manager().services().tasksOn(id).stream()
                  .filter(Task::isLive)
                  .forEach(
                      task ->
                          outstanding.add("task " + task.id() + " is " + task.state() + " there"));
              return outstanding;
            });
  }

  /**
   * Tasks that are tied to several nodes, and have no data, go to another of those. Until it is
   * chosen they wait behind a gate.
   */
  private void moveHeldTasks(HeldStart held, String id) {
    if (saved().holds().stream().allMatch(hold -> hold.homes() > 0)) {
      return;
    }
    List<Node> others =
        context.waiter().read("the list of nodes", context.manager().nodes()::list).stream()
            .filter(node -> !node.id().equals(id))
            .toList();
    Predicate<HeldService> moves =
        service ->
            service.hold().homes() == 0
                && service.tasksOn(Set.of(id)) > 0
                && !service.allowedAmong(others).isEmpty();
    if (held.read().stream().noneMatch(moves)) {
      return;
    }
    context
        .waiter()
        .persist(
            "the held tasks to wait for their next node",
            () ->
                held.read().stream()
                    .filter(
                        service -> moves.test(service) && !PlacementGate.isClosed(service.spec()))
                    .forEach(
                        service ->
                            context
                                .manager()
                                .services()
                                .update(service.service(), PlacementGate.close(service.spec()))));
    context
        .waiter()
        .until(
            "the held tasks to leave the node",
            () -> {
              context.manager().nodes().edit(id, spec -> spec.withAvailability(Availability.DRAIN));
              return held.read().stream()
                  .filter(moves)
                  .map(service -> "service " + service.name() + " has a task there")
                  .toList();
            });
    held.placeWaitingTasks((service, node) -> PlacementGate.isClosed(service.spec()));
  }

  private void hold() {
    ServiceUpdates updates = new ServiceUpdates(context);
    for (PlacementHold hold : saved().holds()) {
      context
          .waiter()
          .until(
              "service " + hold.service() + " to be held with its data",
              () ->
                  context.manager().services().list(Set.of(hold.serviceId())).stream()
                      .filter(service -> service.mark() != ServiceMark.HELD)
                      .flatMap(
                          service ->
                              updates
                                  .update(
                                      service, hold.setOn(service.spec()).with(ServiceMark.HELD))
                                  .stream())
                      .toList());
    }
  }

  /**
   * A service that does not come back is named, and does not keep the journal: another run could do
   * no more for it.
   */
  void reopen(boolean awaitsNode) {
    String id = nodeId();
    Nodes nodes = context.manager().nodes();
    if (awaitsNode) {
      context
          .waiter()
          .until(
              "the node to be ready",
              () ->
                  nodes
                          .find(id)
                          .filter(
                              node ->
                                  node.isReady()
                                      && (node.isReachable() || node.spec().role() != Role.MANAGER))
                          .isPresent()
                      ? List.of()
                      : List.of("the managers do not see it as a ready " + saved().spec().role()));
      awaitGossip(id);
    }
    HeldStart held = HeldStart.of(context);
    held.recover();
    if (saved().spec().availability() == Availability.ACTIVE
        && held.read().stream().anyMatch(service -> !service.unplaced().isEmpty())) {
      // Paused, the node takes none of the tasks that were created under a hold.
      context
          .waiter()
          .persist(
              "the node to be paused",
              () ->
                  nodes
                      .find(id)
                      .filter(node -> node.spec().availability() == Availability.DRAIN)
                      .ifPresent(nodes::pause));
      held.placeWaitingTasks((service, node) -> node.equals(id));
    }
    context
        .waiter()
        .persist(
            "the node to be " + saved().spec().availability(),
            () ->
                nodes.edit(
                    id,
                    spec ->
                        spec.availability() == Availability.DRAIN
                            ? spec.withAvailability(saved().spec().availability())
                            : spec));
    if (!saved().holds().isEmpty()) {
      Map<String, Integer> ran =
          saved().holds().stream()
              .map(PlacementHold::serviceId)
              .collect(
                  Collectors.toMap(each -> each, each -> saved().running().getOrDefault(each, 0)));
      new ServiceRestore(context, ran, saved().holds()).settle((service, spec) -> spec);
    }
    AtomicBoolean stuck = new AtomicBoolean();
    context
        .waiter()
        .unless(stuck::get)
        .tryUntil("the services to be whole", () -> shortOfTasks("", stuck))
        .forEach(
            lack ->
                context
                    .notes()
                    .shortfalls()
                    .add("Now " + lack + "; see \"docker service ps --no-trunc\"."));
  }

  /**
   * A sole manager that has restarted knows no peer, and is found again only at the others' next
   * try. Its tasks could reach no others until then. This only delays: the probe judges the paths.
   */
  private void awaitGossip(String id) {
    Docker manager = context.manager();
    context
        .waiter()
        .atMost(GOSSIP)
        .tryUntil(
            "the node to be back in gossip",
            () ->
                manager.info().nodeId().equals(id)
                        && manager.nodes().list().stream()
                                .filter(node -> node.state() != NodeStatus.DOWN)
                                .count()
                            > 1
                        && context
                            .ingressId()
                            .filter(ingress -> Observer.peers(manager, ingress).size() < 2)
                            .isPresent()
                    ? List.of("the others look for it once a minute")
                    : List.of());
  }

  /** Sets {@code stuck} if waiting can help none of them. */
  private List<String> shortOfTasks(String withoutNode, AtomicBoolean stuck) {
    List<Service> services = context.manager().services().list(saved().running().keySet());
    List<Task> tasks = context.manager().services().tasksOf(services);
    Map<String, List<Task>> everywhere = Tasks.byService(tasks);
    boolean areAllStuck = true;
    List<Node> nodes =
        context.manager().nodes().listSettled().stream()
            .filter(node -> !node.id().equals(withoutNode))
            .toList();
    Map<String, List<Task>> elsewhere =
        Tasks.byService(
            tasks.stream()
                .filter(task -> withoutNode.isEmpty() || !task.nodeId().equals(withoutNode))
                .toList());
    List<String> outstanding = new ArrayList<>();
    for (Service service : services) {
      List<Task> own = elsewhere.getOrDefault(service.id(), List.of());
      int expected =
          Placement.expectedTasks(
              service.spec(), saved().running().getOrDefault(service.id(), 0), nodes);
      // While the node is away, a task that the others have no room for waits for it.
      long crowdedOut = withoutNode.isEmpty() ? 0 : own.stream().filter(Task::isCrowdedOut).count();
      if (crowdedOut >= expected && expected > 0 && Tasks.running(own) == 0) {
        context.warn(
            "Service "
                + service.name()
                + " was down during a drain, as no other node had room for it.");
      }
      if (Tasks.running(own) + crowdedOut < expected) {
        areAllStuck &= Tasks.areStuck(everywhere.getOrDefault(service.id(), List.of()));
        outstanding.add(
            "service "
                + service.name()
                + " runs "
                + Tasks.running(own)
                + " of "
                + expected
                + " tasks"
                + Tasks.trouble(own));
      }
    }
    stuck.set(areAllStuck && !outstanding.isEmpty());
    return outstanding;
  }
}
