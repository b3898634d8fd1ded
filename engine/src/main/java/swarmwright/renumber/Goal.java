package swarmwright.renumber;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.network.DeclaredNetwork;
import swarmwright.network.NetworkIntent;
import swarmwright.services.Strategy;

/**
 * What is asked of a whole swarm.
 *
 * @param ingress empty if the swarm's own networks are to be left alone, but for those that are
 *     {@code named}
 * @param mtu a number or "auto", as typed
 * @param excluded the names of the networks that are left alone
 */
public record Goal(
    Optional<NetworkIntent> ingress,
    List<DeclaredNetwork> named,
    Strategy strategy,
    List<String> reserved,
    List<String> pool,
    Optional<String> mtu,
    Set<String> accepted,
    boolean movesDefaultPool,
    List<String> excluded) {
  public boolean evicts() {
    return !pool.isEmpty() && !reserved.isEmpty();
  }

  /** Whether it concerns every network of Docker's, and so every node. */
  public boolean isSweeping() {
    return evicts() || mtu.isPresent();
  }
}
