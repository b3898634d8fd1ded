package swarmwright.services;

import swarmwright.docker.ServiceSpec;

/** Stops every task at once, and starts them on the new network. */
final class StopAndStart implements RestartMethod {
  /** A global service has no replicas to set, so it gets a constraint that no node meets. */
  private static final String NOWHERE = "node.id==swarmwright-stopped";

  /**
   * Stopping and detaching cannot be one update. The allocator would answer it with another, at
   * which the orchestrator deletes the records of tasks that are still shutting down, and a manager
   * could no longer tell when their nodes have let go of the network.
   */
  @Override
  public boolean mayDetach(ServiceSpec spec, boolean hasLiveTasks) {
    return !hasLiveTasks
        && (spec.isGlobal() ? spec.constraints().contains(NOWHERE) : spec.replicas() == 0);
  }

  @Override
  public ServiceSpec leave(ServiceSpec spec, SavedService saved) {
    return spec.isGlobal() ? spec.withConstraint(NOWHERE) : spec.withReplicas(0);
  }

  @Override
  public ServiceSpec enter(ServiceSpec spec, SavedService saved) {
    if (!spec.isGlobal()) {
      return spec.replicas() == 0 ? spec.withReplicas(saved.replicas()) : spec;
    }
    ServiceSpec free = spec.withoutConstraint(NOWHERE);
    return saved.hadPlacement() ? free : free.withoutEmptyPlacement();
  }

  @Override
  public ServiceSpec settle(ServiceSpec spec, SavedService saved) {
    return spec;
  }

  @Override
  public String describeLeaving(String services, String loss) {
    return "Stop " + services + ", all at the same time, and " + loss;
  }

  @Override
  public String describeEntering(String services, String gain) {
    return "Start " + services + " again, all at the same time, " + gain;
  }
}
