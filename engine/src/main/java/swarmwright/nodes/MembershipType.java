package swarmwright.nodes;

import java.util.List;
import java.util.Optional;
import swarmwright.observe.Observer;
import swarmwright.plan.Change;
import swarmwright.plan.ChangeType;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Step;
import swarmwright.services.Drain;
import swarmwright.swarm.Diagnosis;

/**
 * Undoes a change of membership. Only a drain can be undone. A failed join or leave describes the
 * node's state in its own error.
 */
public final class MembershipType implements ChangeType {
  @Override
  public boolean handles(Change change) {
    return change instanceof Membership;
  }

  @Override
  public Optional<PlannedChange> undo(
      PlannedChange planned, Observer observer, Optional<Diagnosis> node) {
    Optional<Drain> drain = ((Membership) planned.change()).drain();
    if (drain.isEmpty() || planned.isTakenApart()) {
      return Optional.empty();
    }
    String text = "Set the node back to " + drain.get().spec().availability();
    Step reopen = Step.onManager(new NodeStep.ReopenNode(false), text);
    return Optional.of(planned.with(planned.change(), List.of(reopen)));
  }
}
