package swarmwright.nodes;

import static swarmwright.protocol.ErrorCode.FOREIGN_NODE;
import static swarmwright.protocol.ErrorCode.NODE_NOT_READY;
import static swarmwright.protocol.ErrorCode.NOT_A_MANAGER;

import java.util.Optional;
import swarmwright.docker.Node;
import swarmwright.docker.Role;
import swarmwright.plan.Plan;
import swarmwright.protocol.Suggestions;

/** Plans {@code state: joined} with {@code node_id}: a manager gives another node its role. */
public final class RolePlanner {
  private RolePlanner() {}

  public static Plan plan(MembershipProcedure procedure, String id) {
    Role wanted = procedure.args.get(MemberOptions.ROLE);
    Optional<Node> record = procedure.cluster.flatMap(cluster -> cluster.node(id));
    if (procedure.cluster.isEmpty()) {
      procedure.obstacles.add(
          NOT_A_MANAGER,
          "node_id needs a working manager, and " + procedure.node.name() + " is not one");
    } else if (record.isEmpty()) {
      procedure.obstacles.add(
          FOREIGN_NODE,
          "The swarm of %s has no node with the full ID %s"
              .formatted(procedure.node.name(), Suggestions.quote(id)));
    } else if (wanted == Role.MANAGER) {
      promote(procedure, record.get());
    } else if (record.get().isManager() || record.get().spec().role() == Role.MANAGER) {
      procedure.demote(record.get());
    }
    return procedure.plan("make " + record.map(Node::name).orElse("a node") + " a " + wanted, true);
  }

  private static void promote(MembershipProcedure procedure, Node node) {
    if (!node.isManager() || node.spec().role() != Role.MANAGER) {
      procedure.obstacles.addIf(
          !node.isReady(), NODE_NOT_READY, "The managers see it as " + node.state());
      procedure.promote(node.id(), node.name());
    }
  }
}
