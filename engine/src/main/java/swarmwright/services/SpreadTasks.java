package swarmwright.services;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import swarmwright.docker.Service;
import swarmwright.docker.Services;
import swarmwright.docker.Task;
import swarmwright.observe.Observer;
import swarmwright.plan.Notes;
import swarmwright.plan.StepContext;
import swarmwright.plan.StepKind;
import swarmwright.protocol.Words;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Tasks;

/**
 * The step of a {@link Rebalance}. It does what {@code docker service update --force} does, under
 * each service's own update policy.
 */
public record SpreadTasks() implements StepKind, StepKind.NotUndone {
  private static final Notes.Topic<Boolean> SPREAD =
      new Notes.Topic<>("spread", Boolean.class, true);

  @Override
  public void perform(StepContext context) {
    ClusterState cluster = context.observer().cluster(Observer.Depth.EVERYTHING);
    List<Service> candidates =
        context.change().running().keySet().stream()
            .flatMap(id -> cluster.service(id).stream())
            .filter(service -> !service.isMidUpdate() && !service.isMarked())
            .toList();
    Map<String, Integer> workloads = new HashMap<>();
    for (Service service : Spread.worthRestarting(candidates, cluster)) {
      workloads.put(service.id(), service.spec().workload());
      context.notes().put(SPREAD, service.name(), true);
    }
    Services services = context.manager().services();
    context
        .waiter()
        .persist(
            "the services to be restarted",
            () -> {
              for (Service service : services.list(workloads.keySet())) {
                if (Objects.equals(workloads.get(service.id()), service.spec().workload())) {
                  services.update(service, service.spec().forced());
                }
              }
            });
    List<String> behind =
        context.waiter().tryUntil("their tasks to run", () -> behind(services, workloads.keySet()));
    behind.stream()
        .distinct()
        .forEach(
            lack ->
                context
                    .notes()
                    .shortfalls()
                    .add("Now " + lack + "; see \"docker service ps --no-trunc\"."));
  }

  /** One entry for each task, so that a long restart counts as progress. */
  private static List<String> behind(Services api, Set<String> ids) {
    List<Service> services = api.list(ids);
    Map<String, List<Task>> byService = Tasks.byService(api.tasksOf(services));
    List<String> behind = new ArrayList<>();
    for (Service service : services) {
      List<Task> tasks = byService.getOrDefault(service.id(), List.of());
      int workload = service.spec().workload();
      long moved =
          tasks.stream().filter(task -> task.isRunning() && task.workload() == workload).count();
      long missing = Math.max(service.spec().replicas() - moved, service.isMidUpdate() ? 1 : 0);
      behind.addAll(
          Collections.nCopies(
              (int) missing,
              "service "
                  + service.name()
                  + " is still restarting its tasks"
                  + Tasks.trouble(tasks)));
    }
    return behind;
  }

  @Override
  public Optional<String> proof(Notes notes) {
    List<String> names = List.copyOf(notes.all(SPREAD).keySet());
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of("Spread the tasks of " + Words.some("service", names));
  }
}
