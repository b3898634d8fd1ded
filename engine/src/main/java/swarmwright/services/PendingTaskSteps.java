package swarmwright.services;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import swarmwright.docker.Service;
import swarmwright.docker.Services;
import swarmwright.docker.Task;
import swarmwright.docker.UpdateState;
import swarmwright.plan.StepContext;
import swarmwright.protocol.Words;
import swarmwright.swarm.Tasks;

/**
 * Keeps pending tasks schedulable after their services' last updates. See {@link Requeue}.
 *
 * @param ids the services
 */
record PendingTaskSteps(StepContext context, Set<String> ids) {
  private static final Duration SCHEDULING = Duration.ofSeconds(2);

  void begin() {
    context
        .waiter()
        .atMost(SCHEDULING)
        .tryUntil(
            "the last tasks to be placed",
            () -> unplaced().stream().filter(task -> !task.hasNoRoom()).map(Task::id).toList());
    Set<String> replaced = new HashSet<>();
    // Docker does this at once, so only a swarm that does not answer is waited for longer.
    context
        .waiter()
        .unless(() -> true)
        .tryUntil("the tasks that have no node to be replaced", () -> replace(replaced));
  }

  /** Adds the IDs of the tasks that are to go, and lists those that have yet to. */
  private List<String> replace(Set<String> replaced) {
    List<Task> unplaced = unplaced();
    if (unplaced.isEmpty()) {
      return List.of();
    }
    Map<String, List<Task>> waiting = Tasks.byService(unplaced);
    List<Service> services = servicesOf(unplaced);
    TaskSnapshot snapshot = TaskSnapshot.take(context.manager(), services);
    List<String> outstanding = new ArrayList<>();
    for (Service service : services) {
      if (service.isMarked()
          && !Requeue.hasBegun(service.spec())
          && Requeue.canBegin(service, snapshot.of(service), snapshot.nodes())) {
        waiting.getOrDefault(service.id(), List.of()).forEach(task -> replaced.add(task.id()));
        new ServiceUpdates(context)
            .update(service, Requeue.begin(service.spec()))
            .ifPresent(outstanding::add);
      }
    }
    unplaced.stream().map(Task::id).filter(replaced::contains).forEach(outstanding::add);
    return outstanding;
  }

  /** Names each service that still has such a task, and says whether it needs help. */
  void report() {
    List<Service> waiting = new ArrayList<>();
    context
        .waiter()
        .atMost(SCHEDULING)
        .tryUntil(
            "the last tasks to be placed",
            () -> {
              List<Service> found = servicesOf(unplaced());
              waiting.clear();
              waiting.addAll(found);
              return found.stream().filter(each -> !isQueued(each)).map(Service::name).toList();
            });
    List<String> queued =
        waiting.stream().filter(PendingTaskSteps::isQueued).map(Service::name).toList();
    if (!queued.isEmpty()) {
      context.warn(
          "A task of "
              + Words.named("service", queued)
              + " still has no node. It starts by itself once one can take it, and until then"
              + " Docker shows an update in progress.");
    }
    waiting.stream()
        .filter(each -> !isQueued(each))
        .map(PendingTaskSteps::stranded)
        .forEach(context::warn);
  }

  /** Docker has begun the update that replaces the task for the last time. */
  private static boolean isQueued(Service service) {
    return service.isRequeued() && service.updateState() != UpdateState.NONE;
  }

  private static String stranded(Service service) {
    return "A task of service "
        + service.name()
        + " has no node, and Docker may have stopped trying. If it does not"
        + " start once a node can take it, run \"docker service update --force "
        + service.name()
        + "\", which restarts all of its tasks."
        + (service.spec().hasLocalData()
            ? " First give the service a constraint that holds them where their data is."
            : "");
  }

  private List<Task> unplaced() {
    Services services = context.manager().services();
    return services.tasksOf(services.list(ids)).stream().filter(Task::isUnplaced).toList();
  }

  private List<Service> servicesOf(List<Task> tasks) {
    return context.manager().services().list(Tasks.byService(tasks).keySet());
  }
}
