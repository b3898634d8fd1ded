package swarmwright.nodes;

import java.util.List;
import swarmwright.docker.MovedPool;
import swarmwright.docker.Role;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Verdict;
import swarmwright.protocol.ErrorCode;
import swarmwright.protocol.Words;
import swarmwright.safety.Accept;

/**
 * Keeps a node that lacks the swarm's moved pool from becoming a manager. A join drops the pool.
 */
public final class PoolGuards {
  private static final String RISK = "pool:swarm";

  private PoolGuards() {}

  /** {@code nodeId} is empty for a node that has yet to join. */
  static void checkNewManager(MembershipProcedure procedure, String nodeId, String name) {
    for (MovedPool moved :
        procedure.movedPool.filter(known -> !known.nodeIds().contains(nodeId)).stream().toList()) {
      if (Accept.in(procedure.args).contains(RISK)) {
        procedure.obstacles.note(
            new Verdict(
                RISK, Verdict.Outcome.ACCEPTED, Words.sentence(moved.riskOf(name)), List.of(name)));
      } else {
        procedure.obstacles.add(
            ErrorCode.AT_RISK,
            moved.riskOf(name)
                + (nodeId.isEmpty() ? ". Join it as a worker, run " : ". Run ")
                + MovedPool.REMEDY
                + ", and then promote it");
        procedure.obstacles.offer(List.of(RISK));
      }
    }
  }

  /** For the role swarm_cluster, whose hosts join with a token, and cannot ask the swarm first. */
  public static void checkLayout(SwarmLayout layout, MovedPool moved) {
    Obstacles obstacles = new Obstacles();
    layout.hosts().stream()
        .filter(
            host ->
                layout.roleOf(host.name()) == Role.MANAGER
                    && host.id().isEmpty()
                    && !host.isLocked())
        .forEach(
            host ->
                obstacles.add(
                    ErrorCode.AT_RISK,
                    moved.riskOf(host.name())
                        + ". Join it as a worker, run "
                        + MovedPool.REMEDY
                        + ", and then list it in swarm_managers"));
    obstacles.refuseIfAny("join the hosts");
  }
}
