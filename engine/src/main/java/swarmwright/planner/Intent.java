package swarmwright.planner;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import swarmwright.cluster.BridgeSurvey;
import swarmwright.cluster.Inventory;
import swarmwright.docker.Swarm;
import swarmwright.plan.NetworkRef;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Strategy;
import swarmwright.plan.Unfinished;

/**
 * What a run is asked for: these networks, on these nodes, are to look like this.
 *
 * @param managers the IDs of the managers that can take steps
 * @param unread the hosts of a play that could not be surveyed, with the reason; empty outside a
 *     play
 * @param patience how long a wait may go without progress
 */
public record Intent(
    List<OfNetwork> networks,
    List<OfBridge> bridges,
    Set<String> managers,
    Optional<Map<String, String>> unread,
    Duration patience) {
  /** {@code journal} is the node's own, for a local network. */
  public record OfNetwork(
      NetworkRef network,
      Wish wish,
      boolean force,
      Strategy strategy,
      List<String> reserved,
      Optional<Inventory> inventory,
      Optional<Unfinished> journal) {}

  /**
   * {@code journal} is the node's own.
   *
   * @param ingressId the cluster's ingress network, as far as it is known
   * @param drains false for a stage that leaves that to another
   */
  public record OfBridge(
      String host,
      BridgeSurvey survey,
      Wish wish,
      BridgeRules rules,
      Optional<String> ingressId,
      boolean drains,
      Optional<Unfinished> journal) {}

  /**
   * How a bridge may be rebuilt.
   *
   * @param addresses those given for a rejoin; the rest are empty
   */
  public record BridgeRules(
      boolean force,
      Rebuild.Method method,
      boolean restartsContainers,
      boolean allowsDowntime,
      boolean keepsPorts,
      List<String> reserved,
      Swarm.Addresses addresses) {}
}
