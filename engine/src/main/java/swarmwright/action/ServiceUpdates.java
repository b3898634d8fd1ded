package swarmwright.action;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import swarmwright.cluster.Tasks;
import swarmwright.docker.DockerCode;
import swarmwright.docker.DockerException;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.plan.Pin;
import swarmwright.plan.SavedService;
import swarmwright.plan.Strategy;
import swarmwright.planner.Binding;
import swarmwright.protocol.Words;

/**
 * Updates to services that several steps make. What goes wrong with one is returned, so that it
 * does not hold up the others.
 */
record ServiceUpdates(Site site) {
  List<Service> all() {
    return site.manager().services().list();
  }

  /** The services of the change that still exist. */
  Map<SavedService, Service> saved(List<Service> all) {
    Map<String, Service> byId =
        all.stream().collect(Collectors.toMap(Service::id, service -> service));
    Map<SavedService, Service> found = new LinkedHashMap<>();
    site.networkChange()
        .services()
        .forEach(
            saved ->
                Optional.ofNullable(byId.get(saved.id()))
                    .ifPresent(service -> found.put(saved, service)));
    return found;
  }

  Optional<String> update(Service service, ServiceSpec spec) {
    try {
      site.manager().services().update(service, spec);
      return Optional.empty();
    } catch (DockerException e) {
      if (e.code() == DockerCode.DAEMON_UNREACHABLE) {
        throw e;
      }
      return Optional.of("service " + service.name() + ": " + e.getMessage());
    }
  }

  /**
   * Resumes an update that one failed task has paused, once the service is whole again. If that
   * fails, the next look tries again.
   */
  void resumeIfHealed(Service service, List<Task> tasks, int expected) {
    if (service.updateState().equals("paused")
        && !Binding.markOf(service).isEmpty()
        && Tasks.running(tasks) >= expected
        && tasks.stream().allMatch(task -> task.isRunning() || !task.isWanted())) {
      update(service, service.spec());
    }
  }

  /** Only "stop" is meant to leave a service with no task. */
  void noteIfDown(SavedService saved, List<Task> tasks) {
    if (site.networkChange().strategy() != Strategy.STOP
        && saved.running() > 0
        && tasks.stream().noneMatch(task -> task.state().equals("running"))) {
      site.warn("Service " + saved.name() + " was down for a while, with no running task.");
    }
  }

  /**
   * Gives services their own settings back. The second update is identical, so that {@code docker
   * service rollback} finds nothing of ours. A pin stays on a service whose task is not back with
   * its data.
   */
  void settle(Set<String> ids, List<Pin> pins, BiFunction<String, ServiceSpec, ServiceSpec> own) {
    site.waiter()
        .until(
            "the services' own settings to be back",
            () -> {
              Map<String, List<Task>> tasks =
                  pins.isEmpty() ? Map.of() : Tasks.byService(site.manager().services().tasks());
              List<String> outstanding = new ArrayList<>();
              for (Service service : all()) {
                boolean isMarked = !Binding.markOf(service).isEmpty();
                if (ids.contains(service.id())
                    && (isMarked || service.previousLabels().containsKey(Binding.MARK))) {
                  ServiceSpec spec =
                      own.apply(service.id(), service.spec()).withoutLabel(Binding.MARK);
                  Optional<Pin> pin =
                      pins.stream()
                          .filter(each -> isMarked && each.serviceId().equals(service.id()))
                          .findFirst();
                  if (pin.isPresent()
                      && pin.get().isHome(spec, tasks.getOrDefault(service.id(), List.of()))) {
                    spec = pin.get().liftFrom(spec);
                  } else {
                    pin.ifPresent(
                        kept ->
                            site.notes()
                                .shortfalls()
                                .add(
                                    "A task of service "
                                        + service.name()
                                        + " is not back on the node with its volume, so the service"
                                        + " keeps the placement that holds it there ("
                                        + Words.list(kept.constraints())
                                        + (kept.limit() == kept.ownLimit()
                                            ? ""
                                            : "; at most " + kept.limit() + " per node")
                                        + "). Remove that once it runs."));
                  }
                  outstanding.add(
                      update(service, spec)
                          .orElse("service " + service.name() + " has yet to be checked"));
                }
              }
              return outstanding;
            });
  }
}
