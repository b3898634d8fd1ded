package swarmwright.address;

/** The addresses that a network must hold, by what takes them. */
public record Demand(int fixed, int nodes, int services, int containers, int spare) {
  /** Network, broadcast and gateway. */
  private static final int FIXED = 3;

  /** A task that is being replaced keeps its address until its successor has one. */
  public static Demand ofOverlay(int nodes, int services, int tasks) {
    return new Demand(FIXED, nodes, services, tasks, Math.min(services, tasks));
  }

  /** The one address counted for the node is that of the ingress sandbox. */
  public static Demand ofGwbridge(int containers) {
    return new Demand(FIXED, 1, 0, containers, Math.max(1, containers));
  }

  public int total() {
    return fixed + nodes + services + containers + spare;
  }

  /** Whether it takes four fifths of a network of this size, or more. */
  public boolean crowds(long size) {
    return total() * 5L >= size * 4;
  }

  public String arithmetic() {
    return "%d fixed + %d for nodes + %d for services + %d for tasks and containers%s = %d"
        .formatted(
            fixed,
            nodes,
            services,
            containers,
            spare == 0 ? "" : " + " + spare + " spare for updates",
            total());
  }
}
