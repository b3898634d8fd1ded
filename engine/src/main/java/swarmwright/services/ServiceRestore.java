package swarmwright.services;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceMark;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.plan.StepContext;
import swarmwright.swarm.Tasks;

/**
 * Gives services their own settings back.
 *
 * @param ranBefore for each of the services, by ID, how many tasks it ran
 */
public record ServiceRestore(
    StepContext context, Map<String, Integer> ranBefore, List<PlacementHold> holds) {
  public void settle(BiFunction<String, ServiceSpec, ServiceSpec> own) {
    if (!holds.isEmpty()) {
      HeldStart held = new HeldStart(context, holds, ranBefore);
      held.recover();
      awaitHeldTasks();
      held.renewTasks(this::awaitHeldTasks);
    }
    new PendingTaskSteps(context, ranBefore.keySet()).begin();
    new PendingTaskSteps(context, restore(own)).report();
  }

  private void awaitHeldTasks() {
    AtomicBoolean stuck = new AtomicBoolean();
    context
        .waiter()
        .unless(stuck::get)
        .tryUntil(
            "the held tasks to be back with their data",
            () -> {
              List<Service> services = services();
              TaskSnapshot snapshot = TaskSnapshot.take(context.manager(), services);
              List<Service> away =
                  services.stream()
                      .filter(service -> isAway(service, snapshot.of(service)))
                      .toList();
              stuck.set(
                  away.stream()
                      .allMatch(
                          service ->
                              Tasks.areStuck(snapshot.of(service))
                                  && snapshot.absentNodeFor(service).isEmpty()));
              return away.stream()
                  .map(
                      service ->
                          "service "
                              + service.name()
                              + " is not"
                              + Tasks.trouble(snapshot.of(service)))
                  .toList();
            });
  }

  private boolean isAway(Service service, List<Task> tasks) {
    return holdOn(service)
        .filter(hold -> !hold.isHome(service.spec(), tasks, mustRun(service)))
        .isPresent();
  }

  /** A hold that an earlier run has left remembers the tasks that were missing then. */
  private int mustRun(Service service) {
    return Math.max(
        ranBefore.getOrDefault(service.id(), 0),
        KeptHold.of(service).map(KeptHold::ranBefore).orElse(0));
  }

  static void liftKeptHolds(StepContext context, List<String> serviceIds) {
    Map<String, KeptHold> holds = new HashMap<>();
    context.persist(
        "the held services to be marked",
        () -> {
          for (Service service : context.manager().services().list(Set.copyOf(serviceIds))) {
            Optional<KeptHold> kept = KeptHold.of(service);
            kept.ifPresent(hold -> holds.put(service.id(), hold));
            if (kept.isPresent() && !service.isMarked()) {
              context.manager().services().update(service, service.spec().with(ServiceMark.HELD));
            }
          }
        });
    new ServiceRestore(
            context,
            holds.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, each -> each.getValue().ranBefore())),
            holds.values().stream().map(KeptHold::hold).toList())
        .settle((id, spec) -> spec);
  }

  /**
   * There are two updates, so that {@code docker service rollback} finds no mark, pin or policy of
   * ours. A pin stays on a service whose task is not back with its data.
   *
   * @return the IDs of the services that it updated
   */
  private Set<String> restore(BiFunction<String, ServiceSpec, ServiceSpec> own) {
    Set<String> updated = new HashSet<>();
    ServiceUpdates updates = new ServiceUpdates(context);
    context.until(
        "the services' own settings to be back",
        () -> {
          List<String> outstanding = new ArrayList<>();
          for (Service service : services()) {
            if (service.isMarked()
                || service.previousMark() != ServiceMark.NONE
                || Requeue.hasBegun(service.spec())) {
              ServiceSpec spec =
                  own.apply(service.id(), Requeue.restorePolicy(service.spec()))
                      .with(ServiceMark.NONE);
              Optional<PlacementHold> hold = holdOn(service);
              List<Task> tasks =
                  context
                      .manager()
                      .services()
                      .tasksOf(hold.isPresent() ? List.of(service) : List.of());
              if (hold.isPresent() && !isAway(service, tasks)) {
                spec = hold.get().liftFrom(spec, tasks).withoutLabel(KeptHold.LABEL);
              } else if (hold.isPresent()) {
                spec = new KeptHold(hold.get(), mustRun(service)).recordOn(hold.get().setOn(spec));
                context.shortfall(stillHeld(service));
              }
              updated.add(service.id());
              outstanding.add(
                  updates
                      .update(service, service.isMarked() ? spec : Requeue.end(spec))
                      .orElse("service " + service.name() + " has yet to be checked"));
            }
          }
          return outstanding;
        });
    return updated;
  }

  private static String stillHeld(Service service) {
    return "A task of service "
        + service.name()
        + " does not run again on the node with its data or image, so the service keeps the"
        + " placement that holds it there. Once the task runs, run this again, which lifts that.";
  }

  private List<Service> services() {
    return context.manager().services().list(ranBefore.keySet());
  }

  private Optional<PlacementHold> holdOn(Service service) {
    return holds.stream()
        .filter(hold -> service.isMarked() && hold.serviceId().equals(service.id()))
        .findFirst();
  }
}
