package swarmwright.ingress;

import swarmwright.plan.Step;
import swarmwright.plan.StepContext;
import swarmwright.plan.StepKind;

/**
 * What the ingress network needs beyond the replacement of any network.
 *
 * <ol>
 *   <li>As soon as the new network exists, every node is made to join it. An idle node does so only
 *       when its own record changes.
 *   <li>Once the services are back, each node confirms that it has its ingress sandbox on the new
 *       network.
 *   <li>For a node that cannot be asked, a {@link SandboxCheck} learns the same through the
 *       managers.
 * </ol>
 */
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

  static Step join() {
    return Step.onManager(
        new JoinMesh(), "Make the nodes join the ingress network, by touching a node label");
  }

  /** {@code remains} is false if the change leaves the swarm with no ingress network. */
  static Step check(boolean remains) {
    return Step.onEveryNode(
        new AwaitMesh(),
        remains
            ? "Check on each node that it holds the ingress network"
            : "Check on each node that it has no ingress network");
  }
}
