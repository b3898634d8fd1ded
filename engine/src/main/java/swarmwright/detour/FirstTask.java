package swarmwright.detour;

import java.time.Duration;
import swarmwright.docker.ServiceSpec;
import swarmwright.services.NetworkChange;
import swarmwright.services.RollingRestart;
import swarmwright.services.SavedService;

/**
 * Behind a detour, a service returns to the ingress network with one task, and its others wait.
 *
 * <p>A daemon hears of tasks one after another, and a service's first task on the ingress network
 * makes it write that service's firewall rules. Until it has done so it goes on sending requests to
 * any task that stops meanwhile. So the first task starts only after its predecessor has stopped,
 * and no other stops until every node has caught up.
 */
public final class FirstTask {
  /** If the run is killed during the wait, Docker replaces the other tasks at this pace. */
  private static final Duration HOLD = Duration.ofMinutes(10);

  private FirstTask() {}

  /** A service's only task must not stop before its successor runs. */
  public static boolean goesAhead(NetworkChange change, SavedService saved, int running) {
    return change.redirect().isPresent() && saved.isOnIngress() && running > 1;
  }

  public static ServiceSpec hold(ServiceSpec spec) {
    return spec.withUpdatePolicy(RollingRestart.policy(1, HOLD, false));
  }

  public static boolean isHeld(ServiceSpec spec) {
    return spec.updatePolicy()
        .filter(policy -> RollingRestart.isOurs(policy) && policy.delay() == HOLD.toNanos())
        .isPresent();
  }

  public static ServiceSpec release(ServiceSpec spec, SavedService saved) {
    return RollingRestart.paced(spec, saved);
  }
}
