package swarmwright.services;

import java.time.Duration;
import java.util.Optional;
import swarmwright.docker.ServiceMark;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.UpdatePolicy;
import swarmwright.swarm.Placement;

/** Replaces tasks in turn, twice, under an update policy of its own. */
public final class RollingRestart implements RestartMethod {
  /** An unusual value, which tells this policy from one that somebody else has set meanwhile. */
  private static final long MONITOR_NANOS = 5_000_000_001L;

  /** A large service moves this share of its tasks at a time. */
  private static final int BATCHES = 4;

  /** At any slower pace, Docker waits without end for the first task that no node can take. */
  static final UpdatePolicy ALL_AT_ONCE = policy(0, Duration.ZERO, false);

  /** False where a detour adds restarts of its own. */
  private final boolean countsRestarts;

  RollingRestart(boolean countsRestarts) {
    this.countsRestarts = countsRestarts;
  }

  private String count(int restart) {
    return countsRestarts ? " (rolling restart " + restart + " of 2)" : "";
  }

  @Override
  public boolean mayDetach(ServiceSpec spec, boolean hasLiveTasks) {
    return true;
  }

  @Override
  public ServiceSpec leave(ServiceSpec spec, SavedService saved) {

    // Docker ignores a change of ports for a task whose placement differs from its service's. A
    // task label forces the restart.
    ServiceSpec labelled = spec.withTaskLabel(ServiceMark.LABEL, ServiceMark.DETACHED.word());
    return paced(saved.withoutWaitingTasks(labelled), saved);
  }

  public static ServiceSpec paced(ServiceSpec spec, SavedService saved) {
    return spec.withUpdatePolicy(
        policy(batch(saved.running()), Duration.ZERO, canOverlap(spec, saved)));
  }

  /** How many of a service's tasks are replaced at a time. */
  public static int batch(int running) {
    return Math.max(1, running / BATCHES);
  }

  /** Empty if its tasks are replaced all at once already, or at a pace that is not ours. */
  public static Optional<ServiceSpec> hurried(ServiceSpec spec) {
    return spec.updatePolicy()
        .filter(policy -> isOurs(policy) && !policy.equals(ALL_AT_ONCE))
        .map(unused -> spec.withUpdatePolicy(ALL_AT_ONCE));
  }

  public static UpdatePolicy policy(int atOnce, Duration delay, boolean startsFirst) {
    // "pause" keeps the old tasks of a service that cannot start; the waits resume it once it can.
    return new UpdatePolicy(
        atOnce,
        delay.toNanos(),
        "pause",
        MONITOR_NANOS,
        0,
        startsFirst ? "start-first" : "stop-first");
  }

  public static boolean isOurs(UpdatePolicy policy) {
    return policy.monitor() == MONITOR_NANOS;
  }

  @Override
  public ServiceSpec enter(ServiceSpec spec, SavedService saved) {
    return spec.withoutTaskLabel(ServiceMark.LABEL);
  }

  @Override
  public ServiceSpec settle(ServiceSpec spec, SavedService saved) {
    return spec.updatePolicy().filter(RollingRestart::isOurs).isPresent()
        ? spec.withUpdatePolicy(saved.updatePolicy().orElse(null))
        : spec;
  }

  @Override
  public String describeLeaving(String services, String loss) {
    return "Restart the tasks of " + services + " in turn" + count(1) + ", and " + loss;
  }

  @Override
  public String describeEntering(String services, String gain) {
    return "Restart the tasks of " + services + " in turn" + count(2) + ", " + gain;
  }

  /** Whether a task's successor can find a place, and do no harm, while the task still runs. */
  public static boolean canOverlap(ServiceSpec spec, SavedService saved) {
    return wouldOverlap(spec, saved)
        && (spec.reservations().isEmpty() || saved.hasSpareRoom().orElse(false));
  }

  /** As {@link #canOverlap}, if the nodes had room for whatever it reserves. */
  public static boolean wouldOverlap(ServiceSpec spec, SavedService saved) {
    return !Placement.holdsHostPort(spec)
        && spec.maxReplicasPerNode() == 0
        && spec.mounts().stream()
            .noneMatch(mount -> mount.isNamedVolume() && mount.holdsLocalData())
        && (saved.updatePolicy().filter(UpdatePolicy::startsFirst).isPresent()
            || !(spec.writesToMounts() || (!spec.reservations().isEmpty() && saved.running() > 1)));
  }
}
