package swarmwright.detour;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.docker.UpdateState;
import swarmwright.plan.StepContext;
import swarmwright.services.NetworkChange;
import swarmwright.services.ServiceUpdates;
import swarmwright.services.TaskSnapshot;
import swarmwright.swarm.Tasks;

/**
 * Waits for the tasks that go ahead of their service's others: see {@link FirstTask} and {@link
 * Halves}.
 */
record FirstTaskWait(StepContext context) {
  /** The nodes must not switch to a relay that lacks tasks, and no proof covers a UDP port. */
  void awaitOnDetour() {
    AtomicBoolean hasFailed = new AtomicBoolean();
    context
        .waiter()
        .unless(hasFailed::get)
        .until(
            "half of the tasks to run on the temporary overlays",
            () -> {
              List<Missing> missing = missing(Halves::isWaitingToLeave, "");
              hasFailed.set(missing.stream().anyMatch(Missing::isStuck));
              return missing.stream().map(Missing::words).toList();
            });
  }

  /** A task that cannot start is reported by the later wait for all tasks. */
  void awaitOnIngress() {
    String ingressId =
        context.observer().require(context.change(NetworkChange.class).first().network()).id();
    Predicate<Service> goesAhead =
        service -> FirstTask.isHeld(service.spec()) || Halves.isWaiting(service.spec());
    context.tryUntil(
        "a task of each service to be back",
        () ->
            missing(goesAhead, ingressId).stream()
                .filter(each -> !each.isStuck() && !each.hasFailed())
                .map(Missing::words)
                .toList());
  }

  private record Missing(String words, boolean hasFailed, boolean isStuck) {}

  private List<Missing> missing(Predicate<Service> isChosen, String ingressId) {
    ServiceUpdates updates = new ServiceUpdates(context);
    List<Service> held = updates.saved(updates.all()).values().stream().filter(isChosen).toList();
    TaskSnapshot snapshot = TaskSnapshot.take(context.manager(), held);
    List<Missing> missing = new ArrayList<>();
    for (Service service : held) {
      List<Task> tasks = snapshot.of(service);
      int needed = Halves.isWaiting(service.spec()) ? Halves.size(service.spec()) : 1;
      int running =
          Tasks.running(
              tasks.stream().filter(task -> Tasks.isCurrent(task, service, ingressId)).toList());
      Missing task =
          new Missing(
              "service "
                  + service.name()
                  + " has "
                  + running
                  + " of "
                  + needed
                  + Tasks.trouble(tasks),
              service.updateState() == UpdateState.PAUSED,
              tasks.stream().anyMatch(Task::hasNoRoom) && Tasks.areStuck(tasks));
      missing.addAll(Collections.nCopies(Math.max(0, needed - running), task));
    }
    return missing;
  }
}
