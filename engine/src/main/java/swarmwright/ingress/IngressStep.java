package swarmwright.ingress;

import swarmwright.plan.StepContext;
import swarmwright.plan.StepKind;

/** The steps that only the ingress network needs. {@link IngressProcedure} puts them in order. */
public sealed interface IngressStep extends StepKind {
  record JoinMesh() implements IngressStep {
    @Override
    public void perform(StepContext context) {
      new MeshSteps(context).join();
    }
  }

  record AwaitMesh() implements IngressStep, Check, ToleratesSilence {
    @Override
    public void perform(StepContext context) {
      new MeshSteps(context).awaitMesh();
    }
  }
}
