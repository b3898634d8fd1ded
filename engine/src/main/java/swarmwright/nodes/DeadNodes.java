package swarmwright.nodes;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import swarmwright.docker.Node;
import swarmwright.docker.NodeStatus;
import swarmwright.swarm.Quorum;

/** Decides which node records are provably dead. A shared hostname or address proves nothing. */
public final class DeadNodes {
  /** A node that is joining now also has a record with no hostname. */
  private static final Duration JOIN_ALLOWANCE = Duration.ofMinutes(1);

  /** Whether one node record is dead, and why. */
  public record Verdict(Node node, boolean isDead, String reason) {}

  private DeadNodes() {}

  /** A verdict on each node that is not Ready. */
  public static List<Verdict> judge(List<Node> nodes, Instant now, Duration minAge) {
    return nodes.stream()
        .filter(node -> !node.isReady())
        .map(node -> judge(node, Quorum.of(nodes), now, minAge))
        .toList();
  }

  private static Verdict judge(Node node, Quorum quorum, Instant now, Duration minAge) {
    // Going Down updates a record, so it has been Down at least since its last update.
    long age = Math.max(0, Duration.between(node.updatedAt(), now).toSeconds());
    boolean neverRegistered =
        node.state() == NodeStatus.UNKNOWN
            && node.hostname().isEmpty()
            && age >= JOIN_ALLOWANCE.toSeconds();
    if (node.state() != NodeStatus.DOWN && !neverRegistered) {
      return new Verdict(node, false, "its state is " + node.state() + ", not Down");
    }
    String since =
        (neverRegistered ? "it has not registered in " : "it has been Down for ") + age + " s";
    if (quorum.isDisplaced(node) && quorum.survivesDemotionOf(node.id())) {
      return new Verdict(node, true, "it is Down, and another manager has its address");
    }
    if (age < minAge.toSeconds()) {
      return new Verdict(node, false, since + ", and min_age is " + minAge.toSeconds() + " s");
    }
    if (quorum.isAlive(node)) {
      return new Verdict(
          node, false, "it is a manager that still answers, and counts towards quorum");
    }
    if (node.isManager() && !quorum.survivesDemotionOf(node.id())) {
      return new Verdict(node, false, "it is a manager, and " + quorum);
    }
    return new Verdict(node, true, since);
  }
}
