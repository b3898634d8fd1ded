package swarmwright.services;

import swarmwright.docker.ServiceSpec;

/** How a strategy moves a service's tasks off the old network and onto the new one. */
public interface RestartMethod {
  static RestartMethod of(Strategy strategy) {
    return strategy.rolls() ? new RollingRestart(strategy == Strategy.ROLLING) : new StopAndStart();
  }

  /**
   * Whether the service can be detached now. If not, it first gets an update of {@link #leave}
   * alone.
   */
  boolean mayDetach(ServiceSpec spec, boolean hasLiveTasks);

  /** Edits the updates that take the service off the network. */
  ServiceSpec leave(ServiceSpec spec, SavedService saved);

  /** Edits the update that attaches it again. */
  ServiceSpec enter(ServiceSpec spec, SavedService saved);

  /** Reverts what is left of {@link #leave} and {@link #enter}, once the tasks run. */
  ServiceSpec settle(ServiceSpec spec, SavedService saved);

  String describeLeaving(String services, String loss);

  String describeEntering(String services, String gain);
}
