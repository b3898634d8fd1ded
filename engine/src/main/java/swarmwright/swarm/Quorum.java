package swarmwright.swarm;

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

  /**
   * A manager that lost its state and joined again answers at its old record's address, so that
   * record looks reachable for good.
   */
  public boolean isAlive(Node manager) {
    return manager.isReachable()
        && (manager.isReady()
            || managers.stream()
                .noneMatch(
                    other ->
                        other.isReady()
                            && other.managerAddress().equals(manager.managerAddress())));
  }

  /** The other records with that manager's raft address. Only one daemon can be there. */
  public List<Node> predecessorsOf(String nodeId) {
    return managers.stream()
        .filter(own -> own.id().equals(nodeId))
        .flatMap(
            own ->
                managers.stream()
                    .filter(
                        other ->
                            !other.equals(own)
                                && other.managerAddress().equals(own.managerAddress())))
        .toList();
  }

  /** Whether it votes though its machine has since joined as another manager. */
  public boolean isDisplaced(Node manager) {
    return manager.isReachable() && !isAlive(manager);
  }

  private long reachable() {
    return managers.stream().filter(this::isAlive).count();
  }

  /** Whether it holds while that node is down. */
  public boolean survivesOutageOf(String nodeId) {
    return managers.stream().filter(node -> isAlive(node) && !node.id().equals(nodeId)).count()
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
