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
  /** For services of which nothing but the hold was changed. */
  public void settle() {
    bringHeldTasksHome();
    restoreSpecs((id, spec) -> spec);
  }

  public void bringHeldTasksHome() {
    if (!holds.isEmpty()) {
      HeldStart held = new HeldStart(context, holds, ranBefore);
      held.recover();
      awaitHeldTasks();
      held.renewTasks(this::awaitHeldTasks);
    }
  }

  public void restoreSpecs(BiFunction<String, ServiceSpec, ServiceSpec> edit) {
    new PendingTaskSteps(context, ranBefore.keySet()).begin();
    new PendingTaskSteps(context, restore(edit)).report();
  }

  private void awaitHeldTasks() {
    AtomicBoolean stuck = new AtomicBoolean();
    context
        .waiter()
        .unless(stuck::get)
        .tryUntil("the held tasks to be back with their data", () -> awayServices(stuck));
  }

  private List<String> awayServices(AtomicBoolean stuck) {
    List<Service> services = services();
    TaskSnapshot snapshot = TaskSnapshot.take(context.manager(), services);
    List<String> outstanding = new ArrayList<>();
    boolean areAllStuck = true;
    for (Service service : services) {
      List<Task> tasks = snapshot.of(service);
      if (isAway(service, tasks)) {
        areAllStuck &= Tasks.areStuck(tasks) && snapshot.absentNodeFor(service).isEmpty();
        outstanding.add("service " + service.name() + " is not" + Tasks.trouble(tasks));
      }
    }
    stuck.set(areAllStuck);
    return outstanding;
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
    Map<String, Integer> ranBefore = new HashMap<>();
    holds.forEach((id, kept) -> ranBefore.put(id, kept.ranBefore()));
    List<PlacementHold> toLift = holds.values().stream().map(KeptHold::hold).toList();
    new ServiceRestore(context, ranBefore, toLift).settle();
  }

  /**
   * Makes two updates, so that {@code docker service rollback} finds none of our marks, holds or
   * policies. The hold stays on a service whose task is not back with its data.
   *
   * @param edit reverts the restart method's own edits, for a service ID
   */
  private Set<String> restore(BiFunction<String, ServiceSpec, ServiceSpec> edit) {
    Set<String> updated = new HashSet<>();
    context.until(
        "the services' own settings to be back",
        () -> {
          List<String> outstanding = new ArrayList<>();
          for (Service service : services()) {
            if (service.isMarked()
                || service.previousMark() != ServiceMark.NONE
                || Requeue.hasBegun(service.spec())) {
              updated.add(service.id());
              outstanding.add(new ServiceUpdates(context).submit(service, restored(service, edit)));
            }
          }
          return outstanding;
        });
    return updated;
  }

  private ServiceSpec restored(Service service, BiFunction<String, ServiceSpec, ServiceSpec> edit) {
    ServiceSpec spec =
        edit.apply(service.id(), Requeue.restorePolicy(service.spec())).with(ServiceMark.NONE);
    Optional<PlacementHold> hold = holdOn(service);
    if (hold.isPresent()) {
      List<Task> tasks = context.manager().services().tasksOf(List.of(service));
      if (isAway(service, tasks)) {
        spec = new KeptHold(hold.get(), mustRun(service)).recordOn(hold.get().setOn(spec));
        context.shortfall(stillHeld(service));
      } else {
        spec = hold.get().liftFrom(spec, tasks).withoutLabel(KeptHold.LABEL);
      }
    }
    return service.isMarked() ? spec : Requeue.end(spec);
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
