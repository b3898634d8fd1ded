package swarmwright.planner;

import static swarmwright.protocol.ErrorCode.FOREIGN_NODE;
import static swarmwright.protocol.ErrorCode.NODE_NOT_READY;
import static swarmwright.protocol.ErrorCode.NOT_A_MANAGER;

import java.util.Optional;
import swarmwright.cluster.Role;
import swarmwright.docker.Node;
import swarmwright.plan.Act.PromoteNode;
import swarmwright.plan.Plan;
import swarmwright.plan.Step;
import swarmwright.protocol.Spelling;

/** Plans {@code state: joined} with {@code node_id}: a manager gives another node its role. */
public final class Reassigning {
  private Reassigning() {}

  public static Plan plan(MemberDraft draft, String id) {
    Role wanted = draft.args.get(MemberOptions.ROLE);
    Optional<Node> record = draft.cluster.flatMap(cluster -> cluster.node(id));
    if (draft.cluster.isEmpty()) {
      draft.obstacles.add(
          NOT_A_MANAGER,
          "node_id needs a working manager, and " + draft.node.name() + " is not one");
    } else if (record.isEmpty()) {
      draft.obstacles.add(
          FOREIGN_NODE,
          "The swarm of "
              + draft.node.name()
              + " has no node with the full ID "
              + Spelling.quote(id));
    } else if (wanted == Role.MANAGER) {
      promote(draft, record.get());
    } else if (record.get().isManager() || record.get().spec().role().equals("manager")) {
      draft.demote(record.get());
    }
    return draft.plan("make " + record.map(Node::name).orElse("a node") + " a " + wanted, true);
  }

  private static void promote(MemberDraft draft, Node node) {
    if (!node.isManager() || !node.spec().role().equals("manager")) {
      draft.obstacles.addIf(
          !node.isReady(), NODE_NOT_READY, "The managers see it as " + node.state());
      draft.steps.add(Step.onManager(new PromoteNode(node.id()), "Promote " + node.name()));
    }
  }
}
