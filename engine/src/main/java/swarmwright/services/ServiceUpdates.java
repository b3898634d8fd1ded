package swarmwright.services;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import swarmwright.docker.DockerCode;
import swarmwright.docker.DockerException;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.docker.TaskState;
import swarmwright.docker.UpdateState;
import swarmwright.plan.StepContext;
import swarmwright.swarm.Tasks;

/**
 * Updates to services that several steps make. What goes wrong with one is returned, so that it
 * does not hold up the others.
 */
public record ServiceUpdates(StepContext context) {
  public List<Service> all() {
    return context.manager().services().list();
  }

  /** The services of the change that still exist. */
  public Map<SavedService, Service> saved(List<Service> services) {
    Map<String, Service> byId =
        services.stream().collect(Collectors.toMap(Service::id, service -> service));
    Map<SavedService, Service> found = new LinkedHashMap<>();
    for (SavedService saved : change().services()) {
      if (byId.containsKey(saved.id())) {
        found.put(saved, byId.get(saved.id()));
      }
    }
    return found;
  }

  /** Updates the service, and returns a line that makes a wait look at it again. */
  public String submit(Service service, ServiceSpec spec) {
    return update(service, spec).orElse("service " + service.name() + " has yet to be checked");
  }

  public Optional<String> update(Service service, ServiceSpec spec) {
    try {
      context.manager().services().update(service, spec);
      return Optional.empty();
    } catch (DockerException e) {
      if (e.code() == DockerCode.DAEMON_UNREACHABLE) {
        throw e;
      }
      return Optional.of("service " + service.name() + ": " + e.getMessage());
    }
  }

  /**
   * Resumes an update that has halted needlessly. Either a failed task paused it and all tasks run
   * again, or it waits for a pending task in a service that has no running one. Also sets a hold
   * again that had to wait for a task to start. After an error, the next attempt repeats this.
   */
  public void moveOn(SavedService saved, Service service, List<Task> tasks, int expected) {
    if (!service.isMarked()) {
      return;
    }
    Optional<ServiceSpec> heldAgain =
        change()
            .holdOf(service.id())
            .flatMap(hold -> new HeldService(service, hold, tasks, saved.running()).heldAgain());
    if (heldAgain.isPresent()) {
      update(service, heldAgain.get());
    } else if (saved.running() == 0
        && Tasks.running(tasks) == 0
        && tasks.stream().anyMatch(Task::hasNoRoom)) {
      RollingRestart.hurried(service.spec()).ifPresent(spec -> update(service, spec));
    } else if (service.updateState() == UpdateState.PAUSED
        && Tasks.running(tasks) >= expected
        && tasks.stream().allMatch(task -> task.isRunning() || !task.isWanted())) {
      update(service, service.spec());
    }
  }

  /** Gives the services their {@link WaitingTasks} back, and waits until Swarm has created them. */
  public void scaleUpAgain() {
    Set<String> ids =
        change().services().stream()
            .filter(saved -> saved.waiting().isPresent())
            .map(SavedService::id)
            .collect(Collectors.toSet());
    context.until(
        "the services to have their replicas again",
        () -> {
          List<String> outstanding = new ArrayList<>();
          saved(context.manager().services().list(ids))
              .forEach(
                  (saved, service) ->
                      scaleUp(saved.waiting().orElseThrow(), service).ifPresent(outstanding::add));
          return outstanding;
        });
  }

  private Optional<String> scaleUp(WaitingTasks waiting, Service service) {
    if (!service.isMarked()) {
      return Optional.empty();
    }
    if (waiting.needsScalingUp(service.spec())) {
      return Optional.of(submit(service, service.spec().withReplicas(waiting.replicas())));
    }
    long slots =
        context.manager().services().tasksOf(List.of(service)).stream()
            .filter(Task::isWanted)
            .map(Task::slot)
            .distinct()
            .count();
    return slots < service.spec().replicas()
        ? Optional.of("service " + service.name() + " lacks a task")
        : Optional.empty();
  }

  /** Only "stop" is meant to leave a service with no task. */
  public void noteIfDown(SavedService saved, List<Task> tasks) {
    if (change().strategy() != Strategy.STOP
        && saved.running() > 0
        && tasks.stream().noneMatch(task -> task.state() == TaskState.RUNNING)) {
      context.warn("Service " + saved.name() + " was down for a while, with no running task.");
    }
  }

  private NetworkChange change() {
    return context.change(NetworkChange.class);
  }
}
