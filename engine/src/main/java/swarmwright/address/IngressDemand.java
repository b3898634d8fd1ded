package swarmwright.address;

/** The addresses that an ingress network must hold. */
public record IngressDemand(int nodes, int services, int tasks) {
  /** Network, broadcast and gateway. */
  private static final int FIXED = 3;

  public int inUse() {
    return FIXED + nodes + services + tasks;
  }

  /** A task that is being replaced keeps its address until its successor has one. */
  public int spare() {
    return Math.min(services, tasks);
  }

  public int total() {
    return inUse() + spare();
  }

  public String arithmetic() {
    return FIXED
        + " fixed + "
        + nodes
        + " for nodes + "
        + services
        + " for services + "
        + tasks
        + " for tasks + "
        + spare()
        + " spare for updates = "
        + total();
  }
}
