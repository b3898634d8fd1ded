package swarmwright.nodes;

import static swarmwright.protocol.ErrorCode.NODE_NOT_READY;

import java.time.Duration;
import java.util.List;
import swarmwright.docker.Node;
import swarmwright.docker.Nodes;
import swarmwright.docker.Role;
import swarmwright.nodes.NodeStep.ConfirmDead;
import swarmwright.plan.Obstacles;
import swarmwright.plan.StepContext;
import swarmwright.swarm.Quorum;

/** Changes to a node's record, made through a manager. */
public record NodeRecords(StepContext context) {
  private Nodes nodes() {
    return context.manager().nodes();
  }

  void promote(String id) {
    context.persist("the promotion", () -> nodes().edit(id, spec -> spec.withRole(Role.MANAGER)));
    // A node that promotes itself is verified by a step of its own.
    if (!context.read("the daemon's state", context.node()::info).nodeId().equals(id)) {
      context.until(
          "the new manager",
          () ->
              nodes().find(id).filter(Node::isReachable).isPresent()
                  ? List.of()
                  : List.of("it has not joined the raft group"));
      retirePredecessors(id);
    }
  }

  /** A manager that demotes itself could not give the lock back afterwards. */
  void demoteWithoutLock(String id) {
    if (id.equals(context.read("the manager's ID", context.manager()::info).nodeId())) {
      context.releaseLock();
    }
    demote(id);
  }

  /**
   * A manager that demotes itself stops answering for the swarm, so then its own state is the
   * proof.
   */
  private void demote(String id) {
    context.until(
        "the demotion", () -> tryDemote(id) ? List.of() : List.of("it is still in the raft group"));
  }

  private boolean tryDemote(String id) {
    return !context.manager().info().isManager()
        || nodes().edit(id, spec -> spec.withRole(Role.WORKER)).filter(Node::isManager).isEmpty();
  }

  /**
   * An earlier record at this address still counts towards quorum, and looks reachable because its
   * successor answers.
   */
  void retirePredecessors() {
    retirePredecessors(context.read("the node's ID", context.node()::info).nodeId());
  }

  private void retirePredecessors(String successorId) {
    for (Node old : Quorum.of(context.listNodes()).predecessorsOf(successorId)) {
      demote(old.id());
      remove(old.id(), true);
      context.warn("The earlier record " + old.id() + " of this manager was demoted and removed.");
    }
  }

  void confirmDead(ConfirmDead step) {
    Obstacles obstacles = new Obstacles();
    Duration minAge = Duration.ofSeconds(step.minAgeSeconds());
    obstacles.addIf(
        DeadNodes.judge(context.listNodes(), context.waiter().time().now(), minAge).stream()
            .noneMatch(verdict -> verdict.isDead() && verdict.node().id().equals(step.nodeId())),
        NODE_NOT_READY,
        "It is no longer provably dead");
    obstacles.refuseIfAny(context.change().summary());
  }

  /** Without {@code force}, Docker refuses if the node has come back. */
  public void remove(String id, boolean force) {
    context.until(
        "the record to go",
        () -> {
          if (nodes().find(id).isPresent()) {
            nodes().remove(id, force);
          }
          return nodes().find(id).map(node -> "it is still listed").stream().toList();
        });
  }
}
