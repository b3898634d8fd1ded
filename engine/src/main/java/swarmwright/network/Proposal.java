package swarmwright.network;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import swarmwright.plan.Obstacles;
import swarmwright.plan.PlannedChange;

/**
 * What is planned for one network, before it is checked against the rest of the run.
 *
 * @param summary completes a sentence that begins with "Cannot"
 * @param planned empty if the network is already as desired
 * @param cures the IDs of a broken node that this change repairs
 * @param guards finds every obstacle in the state that all proposals together would produce
 */
public record Proposal(
    String summary,
    Optional<PlannedChange> planned,
    List<AddressMove> moves,
    Rank rank,
    Set<String> cures,
    Function<IntendedState, Obstacles> guards) {
  /** Changes run in this order, unless one needs a subnet that a later one frees. */
  public enum Rank {
    UNFINISHED,
    /** An unused bridge is replaced before another change can attach something to it. */
    IDLE_BRIDGE,
    /** A broken node would stop the ingress network from being replaced. */
    REPAIR,
    NETWORK,
    /** Docker picks this subnet, and might take one that another change asks for. */
    PICKED_SUBNET,
    BRIDGE
  }

  public Obstacles check(IntendedState intended) {
    return guards.apply(intended);
  }
}
