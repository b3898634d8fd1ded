package swarmwright.nodes;

import static swarmwright.protocol.ErrorCode.FOREIGN_NODE;
import static swarmwright.protocol.ErrorCode.NODE_NOT_READY;
import static swarmwright.protocol.ErrorCode.NOT_A_MANAGER;

import java.util.Optional;
import swarmwright.docker.Node;
import swarmwright.docker.Role;
import swarmwright.nodes.NodeStep.PromoteNode;
import swarmwright.plan.Plan;
import swarmwright.plan.Step;
import swarmwright.protocol.Suggestions;

/** Plans {@code state: joined} with {@code node_id}: a manager gives another node its role. */
public final class RolePlanner {
  private RolePlanner() {}

  public static Plan plan(MembershipProcedure proposal, String id) {
    Role wanted = proposal.args.get(MemberOptions.ROLE);
    Optional<Node> record = proposal.cluster.flatMap(cluster -> cluster.node(id));
    if (proposal.cluster.isEmpty()) {
      proposal.obstacles.add(
          NOT_A_MANAGER,
          "node_id needs a working manager, and " + proposal.node.name() + " is not one");
    } else if (record.isEmpty()) {
      proposal.obstacles.add(
          FOREIGN_NODE,
          "The swarm of "
              + proposal.node.name()
              + " has no node with the full ID "
              + Suggestions.quote(id));
    } else if (wanted == Role.MANAGER) {
      promote(proposal, record.get());
    } else if (record.get().isManager() || record.get().spec().role() == Role.MANAGER) {
      proposal.demote(record.get());
    }
    return proposal.plan("make " + record.map(Node::name).orElse("a node") + " a " + wanted, true);
  }

  private static void promote(MembershipProcedure proposal, Node node) {
    if (!node.isManager() || node.spec().role() != Role.MANAGER) {
      proposal.obstacles.addIf(
          !node.isReady(), NODE_NOT_READY, "The managers see it as " + node.state());
      proposal.steps.add(Step.onManager(new PromoteNode(node.id()), "Promote " + node.name()));
    }
  }
}
