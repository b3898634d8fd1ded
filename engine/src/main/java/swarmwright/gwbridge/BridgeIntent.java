package swarmwright.gwbridge;

import java.util.List;
import java.util.Optional;
import swarmwright.docker.DaemonSettings;
import swarmwright.docker.Swarm;
import swarmwright.network.DesiredNetwork;
import swarmwright.plan.Unfinished;
import swarmwright.swarm.DaemonSurvey;
import swarmwright.swarm.Diagnosis;
import swarmwright.swarm.NodeState;

/**
 * What is requested for one node's gateway bridge and daemon settings.
 *
 * @param ingressId the cluster's ingress network, if it is known
 * @param journal the journal that is stored on the node
 */
public record BridgeIntent(
    String host,
    BridgeSurvey survey,
    DesiredNetwork desired,
    Rules rules,
    Optional<String> ingressId,
    Optional<Unfinished> journal,
    Optional<Daemon> daemon,
    Optional<PoolIntent> swarmPool) {
  public BridgeIntent with(DesiredNetwork desired, Optional<Daemon> daemon) {
    return new BridgeIntent(host, survey, desired, rules, ingressId, journal, daemon, swarmPool);
  }

  public BridgeIntent with(Optional<PoolIntent> pool) {
    return new BridgeIntent(host, survey, desired, rules, ingressId, journal, daemon, pool);
  }

  NodeState node() {
    return survey.node();
  }

  Diagnosis diagnosis() {
    return new Diagnosis(node(), ingressId);
  }

  /** {@code wanted} is empty while there is no reason to touch the daemon. */
  public record Daemon(DaemonSurvey survey, Optional<DaemonSettings> wanted) {
    DaemonSettings settings() {
      return wanted.orElse(survey.file());
    }
  }

  /**
   * How a bridge may be rebuilt.
   *
   * @param addresses those given for a rejoin; the rest are empty
   */
  public record Rules(
      boolean force,
      Rebuild.Method method,
      boolean restartsContainers,
      boolean allowsDowntime,
      boolean keepsPorts,
      List<String> reserved,
      Swarm.Addresses addresses) {}
}
