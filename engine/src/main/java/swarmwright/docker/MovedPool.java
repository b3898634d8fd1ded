package swarmwright.docker;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import swarmwright.json.Documents;

/**
 * The pool that a swarm has been moved to, and the IDs of the nodes that had it then. Docker's API
 * goes on showing the old pool, so a swarm config keeps this for those who cannot read every node.
 */
public record MovedPool(SwarmPool pool, Set<String> nodeIds) {
  /** What gives a node the pool. */
  public static final String REMEDY = "the playbook renumber with swarm_network_move_default_pool";

  static final String CONFIG = "swarmwright-default-pool";
  private static final String POOL = "swarmwright.pool";
  private static final String NODES = "swarmwright.nodes";

  /** Empty if somebody has made its labels unreadable. */
  static Optional<MovedPool> of(Config config) {
    try {
      return Optional.of(
          new MovedPool(
              Documents.read(config.labels().getOrDefault(POOL, "{}"), SwarmPool.class),
              new TreeSet<>(List.of(config.labels().getOrDefault(NODES, "").split(",", -1)))));
    } catch (IllegalArgumentException | IllegalStateException edited) {
      return Optional.empty();
    }
  }

  Map<String, String> labels() {
    return Map.of(POOL, Documents.write(pool), NODES, String.join(",", new TreeSet<>(nodeIds)));
  }

  /** Why a node that lacks the pool should not be a manager. */
  public String riskOf(String hostname) {
    return "The swarm's pool was moved to "
        + pool
        + ", and "
        + hostname
        + " would bring the old one back whenever it leads";
  }
}
