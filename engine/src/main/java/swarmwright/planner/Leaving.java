package swarmwright.planner;

import static swarmwright.protocol.ErrorCode.INVALID_SETTING;
import static swarmwright.protocol.ErrorCode.LOCAL_DATA;
import static swarmwright.protocol.ErrorCode.NOT_A_MANAGER;
import static swarmwright.protocol.ErrorCode.NO_QUORUM;
import static swarmwright.protocol.ErrorCode.OTHER_SWARM;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.cluster.ClusterState;
import swarmwright.docker.Info;
import swarmwright.docker.Service;
import swarmwright.plan.Act.RemoveNode;
import swarmwright.plan.Drain;
import swarmwright.plan.Plan;
import swarmwright.plan.Step;
import swarmwright.protocol.Words;

/**
 * Plans {@code state: left}: drain, demote, remove the record, leave. The record goes first because
 * a daemon forgets its node ID as it leaves, and a killed run could not find the record again.
 */
public final class Leaving {
  private Leaving() {}

  public static Plan plan(MemberDraft draft) {
    Optional<String> other =
        draft.args.find(MemberOptions.NODE_ID).filter(id -> !id.equals(draft.node.info().nodeId()));
    other.ifPresentOrElse(id -> ofOther(draft, id), () -> ofOwn(draft));
    return draft.plan(
        "take " + other.map(id -> "node " + id).orElse(draft.node.name()) + " out of the swarm",
        draft.drain.isPresent());
  }

  private static void ofOther(MemberDraft draft, String id) {
    draft.obstacles.addIf(
        draft.cluster.isEmpty(),
        NOT_A_MANAGER,
        "node_id needs a working manager, and " + draft.node.name() + " is not one");
    draft.nodes().stream()
        .filter(
            node ->
                !node.id().equals(id) && (node.hostname().equals(id) || node.id().startsWith(id)))
        .forEach(
            node ->
                draft.obstacles.add(
                    INVALID_SETTING,
                    "node_id takes a full ID. That of " + node.name() + " is " + node.id()));
    draft.cluster.ifPresent(cluster -> retire(draft, cluster, id, true));
  }

  private static void ofOwn(MemberDraft draft) {
    Info info = draft.node.info();
    String name = info.hostname();
    boolean isAlone = !draft.hasManagerHost;
    if (!draft.node.wasAdmitted() || (!info.isActive() && isAlone)) {
      draft.clearFailedAttempt();
    } else if (isAlone && info.isManager() && draft.isForced() && info.managers().size() <= 1) {
      draft.leave("Erase the swarm, of which " + name + " is the last manager");
    } else if (isAlone && info.isManager() && draft.cluster.isEmpty()) {
      draft.obstacles.addIf(
          !draft.isForced(),
          NO_QUORUM,
          name
              + " cannot be demoted: "
              + Words.sentence(info.error())
              + " With force: true it leaves anyway, and its copy of the swarm is erased");
      draft.leave("Make " + name + " leave, erasing its copy of the swarm");
    } else {
      draft.cluster.ifPresent(
          cluster -> {
            draft.obstacles.addIf(
                !draft.node.followsAnyOf(cluster.nodes()),
                OTHER_SWARM,
                name + " is not in the swarm at manager_host");
            retire(draft, cluster, info.nodeId(), !isAlone);
          });
      checkData(draft, draft.node.withData(), name);
      if (isAlone) {
        draft.obstacles.warn(
            "Without manager_host, "
                + name
                + (draft.cluster.isEmpty() ? " cannot be drained and" : "")
                + " cannot remove its record. If that is still listed, swarm_prune removes it once"
                + " it is Down.");
      }
      draft.leave("Make " + name + " leave");
    }
  }

  private static void retire(
      MemberDraft draft, ClusterState cluster, String id, boolean canRemove) {
    cluster
        .node(id)
        .ifPresent(
            node -> {
              draft.drain = Optional.of(new Drain(id, node.spec(), Map.of(), List.of(), true));
              draft.steps.add(DrainGuards.step(cluster, id, "Drain " + node.name()));
              if (node.isManager() || node.spec().role().equals("manager")) {
                draft.demote(node);
              }
              if (canRemove) {
                draft.steps.add(
                    Step.onManager(
                        new RemoveNode(id, true),
                        "Remove the record of " + node.name() + " (" + id + ")"));
              }
              DrainGuards.homeless(cluster, id)
                  .forEach(
                      service ->
                          draft.obstacles.warn(
                              "Service "
                                  + service
                                  + " can run on no node but "
                                  + node.name()
                                  + "."));
              for (Service service : cluster.servicesOn(id)) {
                if (!service.spec().isGlobal() && !service.spec().isJob() && !draft.isForced()) {
                  DrainGuards.checkRestart(cluster, service, node, draft.obstacles);
                }
                if (node.isReady()) {
                  ServiceGuards.checkGrace(service, draft.patience, draft.obstacles);
                }
              }
            });
  }

  private static void checkData(MemberDraft draft, List<String> withData, String name) {
    draft.obstacles.addIf(
        !withData.isEmpty() && !draft.isForced(),
        LOCAL_DATA,
        "The data of "
            + Words.named("service", withData)
            + " is on "
            + name
            + ", and a task that starts elsewhere would not have it. Move the data and the task"
            + " first, or set force: true");
  }
}
