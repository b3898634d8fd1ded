package swarmwright.gwbridge;

import java.util.List;
import java.util.Optional;
import swarmwright.docker.DaemonSettings;
import swarmwright.docker.Swarm;
import swarmwright.network.DesiredNetwork;
import swarmwright.plan.Unfinished;
import swarmwright.swarm.DaemonSurvey;

/**
 * One node's gateway bridge, and its daemon's settings.
 *
 * @param ingressId the cluster's ingress network, as far as it is known
 * @param journal the node's own
 */
public record BridgeIntent(
    String host,
    BridgeSurvey survey,
    DesiredNetwork desired,
    Rules rules,
    Optional<String> ingressId,
    Optional<Unfinished> journal,
    Optional<Daemon> daemon) {
  public BridgeIntent with(DesiredNetwork desired, Optional<Daemon> daemon) {
    return new BridgeIntent(host, survey, desired, rules, ingressId, journal, daemon);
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
