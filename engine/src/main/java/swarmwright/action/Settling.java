package swarmwright.action;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
 * @param ids the services
 */
record Settling(Site site, Set<String> ids, List<Pin> pins) {
  void settle(BiFunction<String, ServiceSpec, ServiceSpec> own) {
    new Requeuing(site, ids).begin();
    new Requeuing(site, restore(own)).report();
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
                      && pin.get().isHome(spec, tasks.getOrDefault(service.id(), List.of()))) {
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
        + " is not back on the node with its volume, so the service keeps the placement that holds"
        + " it there. Once the task runs again, and not before, remove that with \"docker service"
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
