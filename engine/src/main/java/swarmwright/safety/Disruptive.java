package swarmwright.safety;

import swarmwright.plan.PlannedChange;
import swarmwright.swarm.NodeState;

/**
 * A change that takes something away on a node, and says what, so that the checks can find whatever
 * depends on that.
 */
public interface Disruptive {
  /** {@code state} is the node at {@code docker_host}. */
  void addRemovals(PlannedChange planned, NodeState state, Removals removals);
}
