package swarmwright.services;

import java.util.List;
import swarmwright.plan.StepContext;
import swarmwright.plan.StepKind;

/** The step that takes off each of these services a hold that an earlier run had to leave. */
public record LiftHolds(List<String> serviceIds) implements StepKind {
  @Override
  public void perform(StepContext context) {
    ServiceRestore.liftKeptHolds(context, serviceIds);
  }
}
