package swarmwright.detour;

import java.util.ArrayList;
import java.util.List;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.docker.UpdateState;
import swarmwright.plan.StepContext;
import swarmwright.services.NetworkChange;
import swarmwright.services.ServiceUpdates;
import swarmwright.services.TaskSnapshot;
import swarmwright.swarm.Tasks;

/**
 * Waits for the task with which each service returns to the ingress network; {@link FirstTask} says
 * why.
 */
final class FirstTaskWait {
  private FirstTaskWait() {}

  /** A task that cannot start is reported by the later wait for all tasks. */
  static void await(StepContext context) {
    String ingressId =
        context.observer().require(context.change(NetworkChange.class).first().network()).id();

    context.tryUntil("a task of each service to be back", () -> outstanding(context, ingressId));
  }

  private static List<String> outstanding(StepContext context, String ingressId) {
    ServiceUpdates updates = new ServiceUpdates(context);
    List<Service> held =
        updates.saved(updates.all()).values().stream()
            .filter(service -> FirstTask.isHeld(service.spec()))
            .toList();
    TaskSnapshot snapshot = TaskSnapshot.take(context.manager());
    List<String> outstanding = new ArrayList<>();
    for (Service service : held) {
      List<Task> tasks = snapshot.of(service);
      boolean isBack =
          tasks.stream()
              .anyMatch(task -> task.isRunning() && Tasks.isCurrent(task, service, ingressId));
      boolean hasFailed =
          service.updateState() == UpdateState.PAUSED
              || (service.updateState() == UpdateState.UPDATING && Tasks.areStuck(tasks));
      if (!isBack && !hasFailed) {
        outstanding.add("service " + service.name() + " has none" + Tasks.trouble(tasks));
      }
    }
    return outstanding;
  }
}
