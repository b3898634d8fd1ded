package swarmwright.planner;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import swarmwright.address.Subnet;
import swarmwright.cluster.BridgeSurvey;
import swarmwright.cluster.DaemonSurvey;
import swarmwright.cluster.Inventory;
import swarmwright.cluster.NodeState;
import swarmwright.cluster.Observation;
import swarmwright.docker.DaemonSettings;
import swarmwright.docker.Swarm;
import swarmwright.plan.NetworkRef;
import swarmwright.plan.Part;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Strategy;
import swarmwright.plan.Unfinished;

/**
 * What a run is asked for: these networks, on these nodes, are to look like this.
 *
 * @param managers the IDs of the managers that can take steps
 * @param unread the hosts of a play that could not be surveyed, with the reason; empty if the run
 *     is about named networks alone
 * @param patience how long a wait may go without progress
 * @param accepted the IDs of the risks that the operator accepts
 */
public record Intent(
    List<OfNetwork> networks,
    List<OfBridge> bridges,
    Set<String> managers,
    Optional<Map<String, String>> unread,
    Duration patience,
    Ranges ranges,
    Set<String> accepted) {
  /**
   * Where subnets may not be, and where new ones come from.
   *
   * @param evicts whether a subnet that the request leaves out is moved if it overlaps a reserved
   *     range
   * @param reservedPool the swarm's own pool, if all of it is reserved
   */
  public record Ranges(
      List<String> reserved, List<String> pool, boolean evicts, List<Subnet> reservedPool) {
    public Ranges(List<String> reserved, List<String> pool, boolean evicts) {
      this(reserved, pool, evicts, List.of());
    }
  }

  /**
   * One network other than a gateway bridge.
   *
   * @param journal the node's own, for a local network
   * @param home the node of a local network, unless that is the one at {@code docker_host}
   */
  public record OfNetwork(
      NetworkRef network,
      Wish wish,
      boolean force,
      Strategy strategy,
      List<String> reserved,
      Optional<Inventory> inventory,
      Optional<Unfinished> journal,
      Optional<Home> home) {
    public static OfNetwork ingress(
        Wish wish, boolean force, Strategy strategy, List<String> reserved) {
      return new OfNetwork(
          NetworkRef.INGRESS,
          wish,
          force,
          strategy,
          reserved,
          Optional.empty(),
          Optional.empty(),
          Optional.empty());
    }

    public OfNetwork with(Wish wish) {
      return new OfNetwork(network, wish, force, strategy, reserved, inventory, journal, home);
    }
  }

  public record Home(String host, NodeState node) {}

  /**
   * One node's gateway bridge, and its daemon's settings.
   *
   * @param ingressId the cluster's ingress network, as far as it is known
   * @param journal the node's own
   */
  public record OfBridge(
      String host,
      BridgeSurvey survey,
      Wish wish,
      BridgeRules rules,
      Optional<String> ingressId,
      Optional<Unfinished> journal,
      Optional<OfDaemon> daemon) {
    OfBridge with(Wish wish, Optional<OfDaemon> daemon) {
      return new OfBridge(host, survey, wish, rules, ingressId, journal, daemon);
    }
  }

  /** {@code wanted} is empty while there is no reason to touch the daemon. */
  public record OfDaemon(DaemonSurvey survey, Optional<DaemonSettings> wanted) {
    DaemonSettings settings() {
      return wanted.orElse(survey.file());
    }
  }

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

  /** The node whose daemon takes a part's own steps. */
  NodeState homeOf(Part part, Observation seen) {
    return networks.stream()
        .flatMap(network -> network.home().stream())
        .filter(home -> home.host().equals(part.host()))
        .map(Home::node)
        .findFirst()
        .orElseGet(seen::own);
  }

  /** Such a run has every network in hand, and so can replace several at once. */
  boolean isOfWholeSwarm() {
    return unread.isPresent();
  }
}
