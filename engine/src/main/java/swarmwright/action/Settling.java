package swarmwright.action;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import swarmwright.cluster.Tasks;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.plan.Pin;
import swarmwright.planner.Binding;
import swarmwright.protocol.Words;

/**
 * Gives services their own settings back.
 *
 * <p>Swarm's scheduler forgets a task that it cannot place once the task's service has been
 * updated, even if only in a label. So each service with such a task is named.
 *
 * @param ids the services
 */
record Settling(Site site, Set<String> ids, List<Pin> pins) {
  private static final Duration SCHEDULING = Duration.ofSeconds(2);

  void settle(BiFunction<String, ServiceSpec, ServiceSpec> own) {
    restore(own);
    warnOfUnplacedTasks();
  }

  /**
   * The second update is identical, so that {@code docker service rollback} finds nothing of ours.
   * A pin stays on a service whose task is not back with its data.
   */
  private void restore(BiFunction<String, ServiceSpec, ServiceSpec> own) {
    ServiceUpdates updates = new ServiceUpdates(site);
    site.waiter()
        .until(
            "the services' own settings to be back",
            () -> {
              Map<String, List<Task>> tasks =
                  pins.isEmpty() ? Map.of() : Tasks.byService(site.manager().services().tasks());
              List<String> outstanding = new ArrayList<>();
              for (Service service : services()) {
                if (isMarked(service) || service.previousLabels().containsKey(Binding.MARK)) {
                  ServiceSpec spec =
                      own.apply(service.id(), service.spec()).withoutLabel(Binding.MARK);
                  Optional<Pin> pin = pinOn(service);
                  if (pin.isPresent()
                      && pin.get().isHome(spec, tasks.getOrDefault(service.id(), List.of()))) {
                    spec = pin.get().liftFrom(spec);
                  } else {
                    pin.ifPresent(kept -> site.notes().shortfalls().add(stillHeld(service, kept)));
                  }
                  outstanding.add(
                      updates
                          .update(service, spec)
                          .orElse("service " + service.name() + " has yet to be checked"));
                }
              }
              return outstanding;
            });
  }

  private static String stillHeld(Service service, Pin pin) {
    return "A task of service "
        + service.name()
        + " is not back on the node with its volume, so the service keeps the placement that holds"
        + " it there ("
        + Words.list(pin.constraints())
        + (pin.limit() == pin.ownLimit() ? "" : "; at most " + pin.limit() + " per node")
        + "). When that node is ready, run \"docker service update --force "
        + service.name()
        + "\". Remove the placement only once the task runs.";
  }

  private void warnOfUnplacedTasks() {
    List<String> names = new ArrayList<>();
    site.waiter()
        .atMost(SCHEDULING)
        .tryUntil(
            "the last tasks to be placed",
            () -> {
              List<String> unplaced =
                  site.manager().services().tasks().stream()
                      .filter(task -> task.isUnplaced() && ids.contains(task.serviceId()))
                      .map(Task::serviceId)
                      .toList();
              names.clear();
              if (!unplaced.isEmpty()) {
                services().stream()
                    .filter(service -> unplaced.contains(service.id()))
                    .forEach(service -> names.add(service.name()));
              }
              return List.copyOf(names);
            });
    names.forEach(
        name ->
            site.warn(
                "Service "
                    + name
                    + " has a task that no node can take, and Docker stops trying after any update"
                    + " of a service. Once a node can take it, run \"docker service update --force "
                    + name
                    + "\"."));
  }

  private List<Service> services() {
    return site.manager().services().list().stream()
        .filter(service -> ids.contains(service.id()))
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
