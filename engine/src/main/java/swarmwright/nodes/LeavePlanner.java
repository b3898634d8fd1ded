package swarmwright.nodes;

import static swarmwright.protocol.ErrorCode.INVALID_SETTING;
import static swarmwright.protocol.ErrorCode.LOCAL_DATA;
import static swarmwright.protocol.ErrorCode.NOT_A_MANAGER;
import static swarmwright.protocol.ErrorCode.NO_QUORUM;
import static swarmwright.protocol.ErrorCode.OTHER_SWARM;

import java.util.List;
import java.util.Optional;
import swarmwright.docker.Info;
import swarmwright.docker.Node;
import swarmwright.docker.Role;
import swarmwright.docker.Service;
import swarmwright.plan.Plan;
import swarmwright.protocol.Words;
import swarmwright.services.UpdateGuards;
import swarmwright.swarm.ClusterState;

/**
 * Plans {@code state: left}: drain, demote, remove the record, leave. The record goes first because
 * a daemon forgets its node ID as it leaves, and a killed run could not find the record again.
 */
public final class LeavePlanner {
  private LeavePlanner() {}

  public static Plan plan(MembershipProcedure procedure) {
    Optional<String> other =
        procedure
            .args
            .find(MemberOptions.NODE_ID)
            .filter(id -> !id.equals(procedure.node.info().nodeId()));
    other.ifPresentOrElse(id -> removeOtherNode(procedure, id), () -> removeThisNode(procedure));
    return procedure.plan(
        "take " + other.map(id -> "node " + id).orElse(procedure.node.name()) + " out of the swarm",
        procedure.drains());
  }

  private static void removeOtherNode(MembershipProcedure procedure, String id) {
    procedure.obstacles.addIf(
        procedure.cluster.isEmpty(),
        NOT_A_MANAGER,
        "node_id needs a working manager, and " + procedure.node.name() + " is not one");
    for (Node node : procedure.nodes()) {
      procedure.obstacles.addIf(
          !node.id().equals(id) && (node.hostname().equals(id) || node.id().startsWith(id)),
          INVALID_SETTING,
          "node_id takes a full ID. That of " + node.name() + " is " + node.id());
    }
    procedure.cluster.ifPresent(cluster -> retire(procedure, cluster, id, true));
  }

  private static void removeThisNode(MembershipProcedure procedure) {
    Info info = procedure.node.info();
    String name = info.hostname();
    boolean isAlone = !procedure.hasManagerHost;
    if (!procedure.node.wasAdmitted() || (!info.isActive() && isAlone)) {
      procedure.clearFailedAttempt();
    } else if (isAlone && info.isManager() && procedure.isForced() && info.managers().size() <= 1) {
      procedure.leave("Erase the swarm, of which " + name + " is the last manager");
    } else if (isAlone && info.isManager() && procedure.cluster.isEmpty()) {
      procedure.obstacles.addIf(
          !procedure.isForced(),
          NO_QUORUM,
          name
              + " cannot be demoted: "
              + Words.sentence(info.error())
              + " With force: true it leaves anyway, and its copy of the swarm is erased");
      procedure.leave("Make " + name + " leave, erasing its copy of the swarm");
    } else {
      procedure.cluster.ifPresent(
          cluster -> {
            procedure.obstacles.addIf(
                !procedure.node.followsAnyOf(cluster.nodes()),
                OTHER_SWARM,
                name + " is not in the swarm at manager_host");
            retire(procedure, cluster, info.nodeId(), !isAlone);
          });
      checkData(procedure, procedure.node.withData(), name);
      if (isAlone) {
        procedure.obstacles.warn(
            "Without manager_host, "
                + name
                + (procedure.cluster.isEmpty() ? " cannot be drained and" : "")
                + " cannot remove its record. If that is still listed, swarm_prune removes it once"
                + " it is Down.");
      }
      procedure.leave("Make " + name + " leave");
    }
  }

  private static void retire(
      MembershipProcedure procedure, ClusterState cluster, String id, boolean canRemove) {
    if (cluster.node(id).isEmpty()) {
      return;
    }
    Node node = cluster.node(id).get();
    procedure.drain(node);
    if (node.isManager() || node.spec().role() == Role.MANAGER) {
      procedure.demote(node);
    }
    if (canRemove) {
      procedure.removeRecord(node);
    }
    for (String service : DrainGuards.servicesWithNoOtherNode(cluster, id)) {
      procedure.obstacles.warn(
          "Service " + service + " can run on no node but " + node.name() + ".");
    }
    for (Service service : cluster.servicesOn(id)) {
      if (!service.spec().isGlobal() && !service.spec().isJob() && !procedure.isForced()) {
        DrainGuards.checkRestart(cluster, service, node, procedure.obstacles);
      }
      if (node.isReady()) {
        UpdateGuards.checkGrace(service, procedure.patience, procedure.obstacles);
      }
    }
  }

  private static void checkData(MembershipProcedure procedure, List<String> withData, String name) {
    procedure.obstacles.addIf(
        !withData.isEmpty() && !procedure.isForced(),
        LOCAL_DATA,
        "The data of "
            + Words.named("service", withData)
            + " is on "
            + name
            + ", and a task that starts elsewhere would not have it. Move the data and the task"
            + " first, or set force: true");
  }
}
