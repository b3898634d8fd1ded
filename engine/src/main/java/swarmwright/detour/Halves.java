package swarmwright.detour;

import java.time.Duration;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceMark;
import swarmwright.docker.ServiceSpec;
import swarmwright.services.NetworkChange;
import swarmwright.services.RollingRestart;
import swarmwright.services.SavedService;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Tasks;

/**
 * Moves a service that has no overlay for the relay with two restarts, and not four.
 *
 * <p>One update withdraws its ports and attaches it to a temporary overlay, and a second does the
 * reverse. No task is then on both paths, so each update waits after half of the tasks: the old
 * half serves until the nodes have switched, and the new half from then on.
 */
public final class Halves {
  /** Even if the run is killed, the old half must stay until the nodes have switched. */
  private static final Duration WAIT = Duration.ofDays(3650);

  private Halves() {}

  /**
   * A single task has no halves: Docker stops it as soon as its successor runs. The other
   * exceptions need an update that would end the wait, or that stops a further task.
   */
  static boolean suit(
      NetworkChange change, SavedService saved, Service service, ClusterState cluster) {
    boolean isHeldOnOneNode =
        change.holdOf(saved.id()).isPresent() && Tasks.homes(cluster.tasksOf(service)).size() < 2;
    ServiceSpec spec = change.held(saved.id(), service.spec());
    return saved.running() > 1
        && saved.waiting().isEmpty()
        && !isHeldOnOneNode
        && (saved.picked().isEmpty() || RollingRestart.canOverlap(spec, saved));
  }

  public static ServiceSpec leaveWithHalf(ServiceSpec spec, SavedService saved) {
    return spec.withUpdatePolicy(
        RollingRestart.policy(saved.running() / 2, WAIT, startsFirst(spec, saved)));
  }

  /** The old tasks stop first, for the reason that {@link FirstTask} gives. */
  public static ServiceSpec returnWithHalf(ServiceSpec spec, int running) {
    return spec.withUpdatePolicy(RollingRestart.policy(running / 2, WAIT, false));
  }

  public static boolean isWaiting(ServiceSpec spec) {
    return spec.updatePolicy()
        .filter(policy -> RollingRestart.isOurs(policy) && policy.delay() == WAIT.toNanos())
        .isPresent();
  }

  public static boolean isWaitingToLeave(Service service) {
    return service.mark() == ServiceMark.DETACHED && isWaiting(service.spec());
  }

  public static boolean isWaitingToReturn(Service service) {
    return service.mark() != ServiceMark.DETACHED && isWaiting(service.spec());
  }

  /** How many tasks a waiting update has replaced. */
  public static int size(ServiceSpec spec) {
    return (int) spec.updatePolicy().orElseThrow().parallelism();
  }

  /** The other half gets no more requests from outside, so it is replaced at once. */
  public static ServiceSpec release(ServiceSpec spec, SavedService saved) {
    return spec.withUpdatePolicy(
        RollingRestart.policy(
            size(spec) + saved.running() % 2, Duration.ZERO, startsFirst(spec, saved)));
  }

  /** Spare room is checked for a rolling restart's share of the tasks, and not for half. */
  private static boolean startsFirst(ServiceSpec spec, SavedService saved) {
    return RollingRestart.canOverlap(spec, saved) && spec.reservations().isEmpty();
  }
}
