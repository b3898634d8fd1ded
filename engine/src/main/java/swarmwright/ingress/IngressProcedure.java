package swarmwright.ingress;

import java.util.List;
import swarmwright.docker.NetworkSpec;
import swarmwright.ingress.IngressStep.AwaitMesh;
import swarmwright.ingress.IngressStep.JoinMesh;
import swarmwright.plan.Step;
import swarmwright.services.NetworkChange;

/**
 * Adds what the ingress network needs to the replacement of a network.
 *
 * <ol>
 *   <li>As soon as the new network exists, every node is made to join it. An idle node does so only
 *       when its own record changes.
 *   <li>The services are attached again.
 *   <li>Each node confirms that it has its ingress sandbox on the new network.
 * </ol>
 *
 * <p>No service publishes a port before every ready node has joined, unless the run is an undo. For
 * a node that cannot be asked directly, the final verification uses a {@link SandboxCheck}.
 */
public final class IngressProcedure {
  private IngressProcedure() {}

  /** Follows the creation of the network. */
  public static List<Step> join(NetworkChange change) {
    String text = "Make the nodes join the ingress network, by touching a node label";
    return remains(change) ? List.of(Step.onManager(new JoinMesh(), text)) : List.of();
  }

  /** Follows the return of the services. */
  public static List<Step> check(NetworkChange change) {
    String text =
        remains(change)
            ? "Check on each node that it holds the ingress network"
            : "Check on each node that it has no ingress network";
    return change.hasIngress() ? List.of(Step.onEveryNode(new AwaitMesh(), text)) : List.of();
  }

  private static boolean remains(NetworkChange change) {
    return change.hasIngress()
        && change.first().transition().to().filter(NetworkSpec::ingress).isPresent();
  }
}
