package swarmwright.nodes;

import static swarmwright.protocol.ErrorCode.INVALID_SETTING;
import static swarmwright.protocol.ErrorCode.LOCAL_DATA;
import static swarmwright.protocol.ErrorCode.NOT_A_MANAGER;
import static swarmwright.protocol.ErrorCode.NO_QUORUM;
import static swarmwright.protocol.ErrorCode.OTHER_SWARM;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.docker.Info;
import swarmwright.docker.Role;
import swarmwright.docker.Service;
import swarmwright.nodes.NodeStep.RemoveNode;
import swarmwright.plan.Plan;
import swarmwright.plan.Step;
import swarmwright.protocol.Words;
import swarmwright.services.Drain;
import swarmwright.services.UpdateGuards;
import swarmwright.swarm.ClusterState;

/**
 * Plans {@code state: left}: drain, demote, remove the record, leave. The record goes first because
 * a daemon forgets its node ID as it leaves, and a killed run could not find the record again.
 */
public final class LeavePlanner {
  private LeavePlanner() {}

  public static Plan plan(MembershipProcedure proposal) {
    Optional<String> other =
        proposal
            .args
            .find(MemberOptions.NODE_ID)
            .filter(id -> !id.equals(proposal.node.info().nodeId()));
    other.ifPresentOrElse(id -> ofOther(proposal, id), () -> ofOwn(proposal));
    return proposal.plan(
        "take " + other.map(id -> "node " + id).orElse(proposal.node.name()) + " out of the swarm",
        proposal.drain.isPresent());
  }

  private static void ofOther(MembershipProcedure proposal, String id) {
    proposal.obstacles.addIf(
        proposal.cluster.isEmpty(),
        NOT_A_MANAGER,
        "node_id needs a working manager, and " + proposal.node.name() + " is not one");
    proposal.nodes().stream()
        .filter(
            node ->
                !node.id().equals(id) && (node.hostname().equals(id) || node.id().startsWith(id)))
        .forEach(
            node ->
                proposal.obstacles.add(
                    INVALID_SETTING,
                    "node_id takes a full ID. That of " + node.name() + " is " + node.id()));
    proposal.cluster.ifPresent(cluster -> retire(proposal, cluster, id, true));
  }

  private static void ofOwn(MembershipProcedure proposal) {
    Info info = proposal.node.info();
    String name = info.hostname();
    boolean isAlone = !proposal.hasManagerHost;
    if (!proposal.node.wasAdmitted() || (!info.isActive() && isAlone)) {
      proposal.clearFailedAttempt();
    } else if (isAlone && info.isManager() && proposal.isForced() && info.managers().size() <= 1) {
      proposal.leave("Erase the swarm, of which " + name + " is the last manager");
    } else if (isAlone && info.isManager() && proposal.cluster.isEmpty()) {
      proposal.obstacles.addIf(
          !proposal.isForced(),
          NO_QUORUM,
          name
              + " cannot be demoted: "
              + Words.sentence(info.error())
              + " With force: true it leaves anyway, and its copy of the swarm is erased");
      proposal.leave("Make " + name + " leave, erasing its copy of the swarm");
    } else {
      proposal.cluster.ifPresent(
          cluster -> {
            proposal.obstacles.addIf(
                !proposal.node.followsAnyOf(cluster.nodes()),
                OTHER_SWARM,
                name + " is not in the swarm at manager_host");
            retire(proposal, cluster, info.nodeId(), !isAlone);
          });
      checkData(proposal, proposal.node.withData(), name);
      if (isAlone) {
        proposal.obstacles.warn(
            "Without manager_host, "
                + name
                + (proposal.cluster.isEmpty() ? " cannot be drained and" : "")
                + " cannot remove its record. If that is still listed, swarm_prune removes it once"
                + " it is Down.");
      }
      proposal.leave("Make " + name + " leave");
    }
  }

  private static void retire(
      MembershipProcedure proposal, ClusterState cluster, String id, boolean canRemove) {
    cluster
        .node(id)
        .ifPresent(
            node -> {
              proposal.drain = Optional.of(new Drain(id, node.spec(), Map.of(), List.of(), true));
              proposal.steps.add(DrainGuards.step(cluster, id, "Drain " + node.name()));
              if (node.isManager() || node.spec().role() == Role.MANAGER) {
                proposal.demote(node);
              }
              if (canRemove) {
                proposal.steps.add(
                    Step.onManager(
                        new RemoveNode(id, true),
                        "Remove the record of " + node.name() + " (" + id + ")"));
              }
              DrainGuards.homeless(cluster, id)
                  .forEach(
                      service ->
                          proposal.obstacles.warn(
                              "Service "
                                  + service
                                  + " can run on no node but "
                                  + node.name()
                                  + "."));
              for (Service service : cluster.servicesOn(id)) {
                if (!service.spec().isGlobal() && !service.spec().isJob() && !proposal.isForced()) {
                  DrainGuards.checkRestart(cluster, service, node, proposal.obstacles);
                }
                if (node.isReady()) {
                  UpdateGuards.checkGrace(service, proposal.patience, proposal.obstacles);
                }
              }
            });
  }

  private static void checkData(MembershipProcedure proposal, List<String> withData, String name) {
    proposal.obstacles.addIf(
        !withData.isEmpty() && !proposal.isForced(),
        LOCAL_DATA,
        "The data of "
            + Words.named("service", withData)
            + " is on "
            + name
            + ", and a task that starts elsewhere would not have it. Move the data and the task"
            + " first, or set force: true");
  }
}
