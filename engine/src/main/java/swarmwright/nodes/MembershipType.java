package swarmwright.nodes;

import java.util.List;
import java.util.Optional;
import swarmwright.observe.Observer;
import swarmwright.plan.Change;
import swarmwright.plan.ChangeType;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Step;
import swarmwright.swarm.Diagnosis;

/**
 * How the runner undoes a change of membership. Only a drain can be taken back; a join or a leave
 * that fails says itself how things stand.
 */
public final class MembershipType implements ChangeType {
  @Override
  public boolean handles(Change change) {
    return change instanceof Membership;
  }

  @Override
  public Optional<PlannedChange> undo(
      PlannedChange part, Observer observer, Optional<Diagnosis> node) {
    return ((Membership) part.change())
        .drain()
        .filter(unused -> !part.isTakenApart())
        .map(
            drain ->
                Step.onManager(
                    new NodeStep.ReopenNode(false),
                    "Set the node back to " + drain.spec().availability()))
        .map(step -> part.with(part.change(), List.of(step)));
  }
}
