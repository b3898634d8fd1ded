package swarmwright.network;

import java.util.List;
import java.util.Optional;
import swarmwright.plan.Unfinished;
import swarmwright.services.Strategy;
import swarmwright.swarm.Inventory;
import swarmwright.swarm.NetworkRef;
import swarmwright.swarm.NodeState;

/**
 * One network other than a gateway bridge.
 *
 * @param journal the node's own, for a local network
 * @param home the node of a local network, unless that is the one at {@code docker_host}
 */
public record NetworkIntent(
    NetworkRef network,
    DesiredNetwork desired,
    boolean force,
    Strategy strategy,
    List<String> reserved,
    Optional<Inventory> inventory,
    Optional<Unfinished> journal,
    Optional<Home> home) {
  public static NetworkIntent ingress(
      DesiredNetwork desired, boolean force, Strategy strategy, List<String> reserved) {
    return new NetworkIntent(
        NetworkRef.INGRESS,
        desired,
        force,
        strategy,
        reserved,
        Optional.empty(),
        Optional.empty(),
        Optional.empty());
  }

  public NetworkIntent with(DesiredNetwork desired) {
    return new NetworkIntent(network, desired, force, strategy, reserved, inventory, journal, home);
  }

  public record Home(String host, NodeState node) {}
}
