package swarmwright.plan;

import java.time.Duration;
import java.util.Comparator;
import java.util.Set;
import java.util.stream.Collectors;
import swarmwright.docker.DockerException;
import swarmwright.docker.HealthCheck;
import swarmwright.docker.Services;
import swarmwright.docker.Task;
import swarmwright.docker.TaskState;

/** Extends a wait while a starting task's own health check still gives it time. */
record StartAllowance(StepContext context) {
  /** The longest that any task of the change which is starting now may take. */
  Duration allowance() {
    Set<String> ids = context.change().running().keySet();
    if (ids.isEmpty()) {
      return Duration.ZERO;
    }
    try {
      Services services = context.manager().services();
      Set<String> starting =
          services.tasksOf(services.list(ids)).stream()
              .filter(task -> task.isWanted() && task.state() == TaskState.STARTING)
              .map(Task::serviceId)
              .collect(Collectors.toSet());
      return services.list(starting).stream()
          .flatMap(service -> service.spec().healthCheck().stream())
          .map(HealthCheck::longestStart)
          .max(Comparator.naturalOrder())
          .orElse(Duration.ZERO);
    } catch (DockerException noManager) {
      return Duration.ZERO;
    }
  }
}
