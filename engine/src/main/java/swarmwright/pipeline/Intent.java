package swarmwright.pipeline;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import swarmwright.address.Subnet;
import swarmwright.gwbridge.BridgeIntent;
import swarmwright.network.NetworkIntent;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.RunScope;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.Observation;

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
    List<NetworkIntent> networks,
    List<BridgeIntent> bridges,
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

  /** The node on which a change's own steps run. */
  NodeState homeOf(PlannedChange planned, Observation seen) {
    return networks.stream()
        .flatMap(network -> network.home().stream())
        .filter(home -> home.host().equals(planned.host()))
        .map(NetworkIntent.Home::node)
        .findFirst()
        .orElseGet(seen::own);
  }

  RunScope scope() {
    return new RunScope(managers, unread, patience);
  }
}
