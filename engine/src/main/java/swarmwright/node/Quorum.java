package swarmwright.node;

import java.util.List;
import swarmwright.docker.Node;

/** The managers' raft group. */
public record Quorum(List<Node> managers) {
  public static Quorum of(List<Node> nodes) {
    return new Quorum(nodes.stream().filter(Node::isManager).toList());
  }

  public int needed() {
    return managers.size() / 2 + 1;
  }

  public long reachable() {
    return managers.stream().filter(Node::isReachable).count();
  }

  /** Whether it holds while that node is down. */
  public boolean survivesOutageOf(String nodeId) {
    return managers.stream().filter(node -> node.isReachable() && !node.id().equals(nodeId)).count()
        >= needed();
  }

  /** Whether it holds once that node is no manager any more. */
  public boolean survivesDemotionOf(String nodeId) {
    Quorum rest = new Quorum(managers.stream().filter(node -> !node.id().equals(nodeId)).toList());
    return rest.reachable() >= rest.needed();
  }

  @Override
  public String toString() {
    return reachable()
        + " of "
        + managers.size()
        + " managers are reachable, and "
        + needed()
        + " are needed";
  }
}
