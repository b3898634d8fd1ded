package swarmwright.nodes;

import java.util.Optional;
import swarmwright.docker.SwarmState;
import swarmwright.plan.PlannedChange;
import swarmwright.safety.Disruptive;
import swarmwright.safety.Removals;
import swarmwright.services.Drain;
import swarmwright.services.NodeChange;
import swarmwright.swarm.NodeState;

/** A node comes, goes or takes another role. */
public record Membership(String summary, boolean takesLock, Optional<Drain> drain)
    implements NodeChange, Disruptive {
  @Override
  public String restored() {
    return drain
        .map(
            was ->
                "The node is still a member, and its availability is "
                    + was.spec().availability()
                    + " again.")
        .orElse("");
  }

  @Override
  public String stranded() {
    return drain.map(was -> "The node is still a member, and may be drained.").orElse("");
  }

  @Override
  public void addRemovals(PlannedChange part, NodeState own, Removals removals) {
    if (own.state() == SwarmState.ACTIVE
        && part.steps().stream().anyMatch(step -> step.kind() instanceof NodeStep.LeaveSwarm)) {
      removals.on(own.key(), own.hostname()).leavesForGood = true;
    }
  }
}
