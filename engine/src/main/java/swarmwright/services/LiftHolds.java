package swarmwright.services;

import java.util.List;
import swarmwright.plan.StepContext;
import swarmwright.plan.StepKind;

/** Lifts the holds that an earlier run had to leave on these services. */
public record LiftHolds(List<String> serviceIds) implements StepKind {
  @Override
  public void perform(StepContext context) {
    ServiceRestore.liftKeptHolds(context, serviceIds);
  }
}
