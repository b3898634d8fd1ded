package swarmwright.action;

import java.util.ArrayList;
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
      awaitHeldTasks();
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
              Census census = Census.take(site.manager());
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
        .filter(pin -> !pin.isHome(service.spec(), tasks, ranBefore.getOrDefault(service.id(), 0)))
        .isPresent();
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
              Map<String, List<Task>> tasks =
                  pins.isEmpty() ? Map.of() : Tasks.byService(site.manager().services().tasks());
              List<String> outstanding = new ArrayList<>();
              for (Service service : services()) {
                if (isMarked(service)
                    || service.previousLabels().containsKey(Binding.MARK)
                    || Requeue.hasBegun(service.spec())) {
                  ServiceSpec spec =
                      own.apply(service.id(), Requeue.restorePolicy(service.spec()))
                          .withoutLabel(Binding.MARK);
                  Optional<Pin> pin = pinOn(service);
                  if (pin.isPresent()
                      && !isAway(service, tasks.getOrDefault(service.id(), List.of()))) {
                    spec = pin.get().liftFrom(spec);
                  } else {
                    pin.ifPresent(kept -> site.notes().shortfalls().add(stillHeld(service, kept)));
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

  private static String stillHeld(Service service, Pin pin) {
    return "A task of service "
        + service.name()
        + " does not run again on the node with its volume, so the service keeps the placement that"
        + " holds it there. Once the task runs, and not before, remove that with \"docker service"
        + " update"
        + pin.constraints().stream()
            .map(rule -> " --constraint-rm '" + rule + "'")
            .collect(Collectors.joining())
        + (pin.limit() == pin.ownLimit() ? "" : " --replicas-max-per-node " + pin.ownLimit())
        + " "
        + service.name()
        + "\".";
  }

  private List<Service> services() {
    return site.manager().services().list().stream()
        .filter(service -> ranBefore.containsKey(service.id()))
        .toList();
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
