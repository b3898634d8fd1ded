package swarmwright.gwbridge;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.docker.Info;
import swarmwright.docker.MovedPool;
import swarmwright.docker.Swarm;
import swarmwright.docker.SwarmStateFile;
import swarmwright.swarm.NodeState;

/**
 * The facts for a rebuild that can be read only on the node itself.
 *
 * @param containers the standalone ones that run
 * @param restartProblem why the restart command cannot run
 * @param unlockProblem why the daemon would stay locked after a restart
 * @param joinedWith the addresses in the daemon's state file, if that can be read
 * @param restartPolicies by ID, of the containers that a daemon starts though they were stopped
 * @param swarmPools those in the daemon's state file, if that can be read
 * @param movedPool the swarm's, if this node is a manager
 */
public record BridgeSurvey(
    NodeState node,
    Info info,
    List<Standalone> containers,
    Optional<String> restartProblem,
    Optional<String> unlockProblem,
    Optional<Swarm.Addresses> joinedWith,
    Map<String, String> restartPolicies,
    Optional<SwarmStateFile.Pools> swarmPools,
    Optional<MovedPool> movedPool) {
  public BridgeSurvey withRestartProblem(String why) {
    return new BridgeSurvey(
        node,
        info,
        containers,
        Optional.of(why),
        unlockProblem,
        joinedWith,
        restartPolicies,
        swarmPools,
        movedPool);
  }

  /** A running container that does not belong to a service. */
  public record Standalone(
      String id,
      String name,
      boolean isOnOverlay,
      boolean isOnBridge,
      boolean isOnHostNetwork,
      boolean isFoundByName,
      boolean isRemovedWhenStopped) {}
}
