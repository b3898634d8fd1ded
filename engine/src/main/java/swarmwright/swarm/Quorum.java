package swarmwright.swarm;

import java.util.List;
import java.util.stream.Stream;
import swarmwright.docker.Node;

/** The managers' raft group. */
public record Quorum(List<Node> managers) {
  public static Quorum of(List<Node> nodes) {
    return new Quorum(nodes.stream().filter(Node::isManager).toList());
  }

  public int needed() {
    return managers.size() / 2 + 1;
  }

  /**
   * Whether the manager is really up. One that lost its state and rejoined answers at its old
   * record's address, so the old record looks reachable forever.
   */
  public boolean isAlive(Node manager) {
    return manager.isReachable()
        && (manager.isReady() || atAddressOf(manager).noneMatch(Node::isReady));
  }

  /** The other records with that manager's raft address. Only one daemon can be there. */
  public List<Node> predecessorsOf(String nodeId) {
    return managers.stream()
        .filter(manager -> manager.id().equals(nodeId))
        .flatMap(this::atAddressOf)
        .filter(other -> !other.id().equals(nodeId))
        .toList();
  }

  /**
   * Whether the record still counts as a voter although its machine has rejoined under a new ID.
   */
  public boolean isDisplaced(Node manager) {
    return manager.isReachable() && !isAlive(manager);
  }

  private long reachable() {
    return managers.stream().filter(this::isAlive).count();
  }

  /** Whether the quorum survives while that node is down. */
  public boolean survivesOutageOf(String nodeId) {
    return managers.stream().filter(node -> isAlive(node) && !node.id().equals(nodeId)).count()
        >= needed();
  }

  /** Whether the quorum survives the demotion of that node. */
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

  private Stream<Node> atAddressOf(Node manager) {
    return managers.stream()
        .filter(other -> other.managerAddress().equals(manager.managerAddress()));
  }
}
