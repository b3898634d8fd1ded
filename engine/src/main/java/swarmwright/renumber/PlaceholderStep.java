package swarmwright.renumber;

import swarmwright.plan.StepContext;
import swarmwright.plan.StepKind;

/** The steps that keep the swarm's allocator out of a range, and let it in again. */
public sealed interface PlaceholderStep extends StepKind {
  record HoldRange(String subnet) implements PlaceholderStep {
    @Override
    public void perform(StepContext context) {
      new PlaceholderNetworks(context).hold(subnet);
    }
  }

  record ReleaseRange(String subnet) implements PlaceholderStep {
    @Override
    public void perform(StepContext context) {
      new PlaceholderNetworks(context).release(subnet);
    }
  }
}
