package swarmwright.network;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.plan.Obstacles;
import swarmwright.plan.PlannedChange;

/** One network's share of a plan, before it is judged against the others. */
public interface Proposal {
  /** Earlier ones go first, unless they need a later one. */
  enum Rank {
    UNFINISHED,
    /**
     * A bridge with nothing attached is made before any other change gives its node something to
     * attach.
     */
    IDLE_BRIDGE,
    /** A node that is broken would stop the ingress network from being replaced. */
    REPAIR,
    NETWORK,
    /** Docker might pick a subnet that another change names. */
    PICKED_SUBNET,
    BRIDGE
  }

  /** Completes "Cannot". */
  String summary();

  /** Empty if it is as wished. */
  Optional<PlannedChange> part();

  List<AddressMove> moves();

  Rank rank();

  /** All that stands in its way in the state that {@code all} the drafts intend. */
  Obstacles check(IntendedState all);

  /** The IDs of a node that this change will have put in order. */
  default Set<String> cures() {
    return Set.of();
  }
}
