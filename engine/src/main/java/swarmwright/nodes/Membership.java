package swarmwright.nodes;

import java.util.Optional;
import swarmwright.docker.SwarmState;
import swarmwright.plan.PlannedChange;
import swarmwright.safety.Disruptive;
import swarmwright.safety.Removals;
import swarmwright.services.Drain;
import swarmwright.services.NodeChange;
import swarmwright.swarm.NodeState;

/** A node joins, leaves or changes its role. */
public record Membership(String summary, boolean takesLock, Optional<Drain> drain)
    implements NodeChange, Disruptive {
  @Override
  public String restored() {
    return drain
        .map(saved -> saved.spec().availability())
        .map(before -> "The node is still a member, and its availability is " + before + " again.")
        .orElse("");
  }

  @Override
  public String stranded() {
    return drain.map(was -> "The node is still a member, and may be drained.").orElse("");
  }

  @Override
  public void addRemovals(PlannedChange planned, NodeState state, Removals removals) {
    if (state.state() == SwarmState.ACTIVE
        && planned.steps().stream().anyMatch(step -> step.kind() instanceof NodeStep.LeaveSwarm)) {
      removals.on(state.key(), state.hostname()).leavesForGood = true;
    }
  }
}
