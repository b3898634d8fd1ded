package swarmwright.action;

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
import swarmwright.cluster.Tasks;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.plan.KeptHold;
import swarmwright.plan.Pin;
import swarmwright.planner.Binding;
import swarmwright.planner.Requeue;

/**
 * Gives services their own settings back.
 *
 * @param ranBefore for each of the services, by ID, how many tasks it ran
 */
record Settling(Site site, Map<String, Integer> ranBefore, List<Pin> pins) {
  void settle(BiFunction<String, ServiceSpec, ServiceSpec> own) {
    if (!pins.isEmpty()) {
      HeldStart held = new HeldStart(site, pins, ranBefore);
      held.recover();
      awaitHeldTasks();
      held.renewTasks(this::awaitHeldTasks);
    }
    new Requeuing(site, ranBefore.keySet()).begin();
    new Requeuing(site, restore(own)).report();
  }

  private void awaitHeldTasks() {
    AtomicBoolean stuck = new AtomicBoolean();
    site.waiter()
        .unless(stuck::get)
        .tryUntil(
            "the held tasks to be back with their data",
            () -> {
              List<Service> services = services();
              Census census = Census.take(site.manager(), services);
              List<Service> away =
                  services.stream().filter(service -> isAway(service, census.of(service))).toList();
              stuck.set(
                  away.stream()
                      .allMatch(
                          service ->
                              Tasks.areStuck(census.of(service))
                                  && census.absentNodeFor(service).isEmpty()));
              return away.stream()
                  .map(
                      service ->
                          "service "
                              + service.name()
                              + " is not"
                              + Tasks.trouble(census.of(service)))
                  .toList();
            });
  }

  private boolean isAway(Service service, List<Task> tasks) {
    return pinOn(service)
        .filter(pin -> !pin.isHome(service.spec(), tasks, mustRun(service)))
        .isPresent();
  }

  /** A hold that an earlier run has left remembers the tasks that were missing then. */
  private int mustRun(Service service) {
    return Math.max(
        ranBefore.getOrDefault(service.id(), 0),
        KeptHold.of(service).map(KeptHold::ranBefore).orElse(0));
  }

  static void liftKeptHolds(Site site, List<String> serviceIds) {
    Map<String, KeptHold> holds = new HashMap<>();
    site.waiter()
        .persist(
            "the held services to be marked",
            () -> {
              for (Service service : site.manager().services().list(Set.copyOf(serviceIds))) {
                Optional<KeptHold> kept = KeptHold.of(service);
                kept.ifPresent(hold -> holds.put(service.id(), hold));
                if (kept.isPresent() && !isMarked(service)) {
                  site.manager()
                      .services()
                      .update(service, service.spec().withLabel(Binding.MARK, Binding.HELD));
                }
              }
            });
    new Settling(
            site,
            holds.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, each -> each.getValue().ranBefore())),
            holds.values().stream().map(KeptHold::pin).toList())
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
    ServiceUpdates updates = new ServiceUpdates(site);
    site.waiter()
        .until(
            "the services' own settings to be back",
            () -> {
              List<String> outstanding = new ArrayList<>();
              for (Service service : services()) {
                if (isMarked(service)
                    || service.previousLabels().containsKey(Binding.MARK)
                    || Requeue.hasBegun(service.spec())) {
                  ServiceSpec spec =
                      own.apply(service.id(), Requeue.restorePolicy(service.spec()))
                          .withoutLabel(Binding.MARK);
                  Optional<Pin> pin = pinOn(service);
                  List<Task> tasks =
                      site.manager()
                          .services()
                          .tasksOf(pin.isPresent() ? List.of(service) : List.of());
                  if (pin.isPresent() && !isAway(service, tasks)) {
                    spec = pin.get().liftFrom(spec, tasks).withoutLabel(KeptHold.LABEL);
                  } else if (pin.isPresent()) {
                    spec =
                        new KeptHold(pin.get(), mustRun(service)).recordOn(pin.get().setOn(spec));
                    site.notes().shortfalls().add(stillHeld(service));
                  }
                  updated.add(service.id());
                  outstanding.add(
                      updates
                          .update(service, isMarked(service) ? spec : Requeue.end(spec))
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
    return site.manager().services().list(ranBefore.keySet());
  }

  private Optional<Pin> pinOn(Service service) {
    return pins.stream()
        .filter(pin -> isMarked(service) && pin.serviceId().equals(service.id()))
        .findFirst();
  }

  private static boolean isMarked(Service service) {
    return !Binding.markOf(service).isEmpty();
  }
}
