package swarmwright.nodes;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import swarmwright.docker.Node;
import swarmwright.plan.PlannedChange;
import swarmwright.swarm.ClusterState;

/** The nodes that are down, and that the operator has declared to be gone for good. */
public record GoneNodes(ClusterState cluster, Set<String> accepted, Instant now) {
  /**
   * The ID by which the operator says so. A record that never had a hostname goes by its own ID.
   */
  public static String idOf(String hostname) {
    return "gone:" + hostname;
  }

  public static String idOf(Node node) {
    return idOf(node.hostname().isEmpty() ? node.id() : node.hostname());
  }

  /** The removal of each accepted record. A manager that quorum cannot do without has none. */
  public List<PlannedChange> removals() {
    return deadFor(Duration.ZERO, node -> accepted.contains(idOf(node)));
  }

  /** The removal of each of these records that has been dead for at least {@code age}. */
  public List<PlannedChange> deadFor(Duration age, Predicate<Node> which) {
    PrunePlanner planner = new PrunePlanner(true);
    planner.judgeNodes(cluster.nodes(), now, age);
    return planner.plan().changes().stream()
        .filter(planned -> cluster.node(((Prune) planned.change()).id()).filter(which).isPresent())
        .toList();
  }

  public boolean isDead(Node node) {
    return !deadFor(Duration.ZERO, node::equals).isEmpty();
  }
}
