package swarmwright.modules;

import static swarmwright.modules.StatusReport.line;
import static swarmwright.protocol.ErrorCode.LOCKED;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.audit.RepairPlanner;
import swarmwright.docker.NodeStatus;
import swarmwright.nodes.GoneNodes;
import swarmwright.pipeline.Intent;
import swarmwright.pipeline.Pipeline;
import swarmwright.plan.Plan;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Result;
import swarmwright.renumber.AbortPlanner;
import swarmwright.renumber.Overview;
import swarmwright.renumber.PlanExport;
import swarmwright.renumber.SavedPlan;
import swarmwright.renumber.SavedPlanner;
import swarmwright.renumber.SwarmSnapshot;
import swarmwright.run.Mailbox;
import swarmwright.run.RunStatus;
import swarmwright.run.Runner;
import swarmwright.safety.Accept;

/** The playbooks abort and repair, whose intents come from the journals and from the findings. */
record Recovery(
    Pipeline pipeline, Args goal, SwarmSnapshot snapshot, Set<String> managers, Duration patience) {

  /** A node goes on with its part of a rebuild when the playbook has died. */
  static void requireIdleNode(Runner runner) {
    for (RunStatus run : runner.statusOnNode()) {
      if (run.isAlive()) {
        throw new Failure(LOCKED, "A run is still at work on this node, to " + run.summary() + ".");
      }
    }
  }

  /** {@code surveys} has the refusals of {@link #requireIdleNode}. */
  Plan abort(List<Mailbox.Answer> surveys) {
    for (Mailbox.Answer survey : surveys) {
      if (survey.failedWith(LOCKED)) {
        throw new Failure(
            LOCKED,
            survey.host()
                + ": "
                + survey.msg()
                + " Nothing was changed. Run this again when that has ended.");
      }
    }
    pipeline.runner().refuseIfLocked();
    warnOfUnread();
    snapshot.cluster().nodes().stream()
        .filter(node -> snapshot.journal().isPresent() && node.state() == NodeStatus.DOWN)
        .filter(node -> !Accept.in(goal).contains(GoneNodes.idOf(node)))
        .forEach(
            node ->
                result()
                    .warn(
                        "Node "
                            + node.name()
                            + " is down. If it is gone for good, accept "
                            + GoneNodes.idOf(node)
                            + ", and nothing waits for it."));
    GoneNodes gone = gone(Accept.in(goal));
    Plan plan = AbortPlanner.plan(snapshot, managers, patience, gone);
    List<String> lines = new ArrayList<>();
    plan.changes().stream()
        .flatMap(planned -> planned.resumes().stream())
        .forEach(begun -> lines.add(line("ABORT", "the work to " + begun.summary())));
    result()
        .put(
            "overview",
            lines.isEmpty() ? List.of(line("IDLE", "there is no unfinished work")) : lines);
    return plan;
  }

  Plan repair(List<RepairPlanner.Reported> findings) {
    Optional<SavedPlan> saved = WholeSwarm.savedPlan(goal);
    Set<String> accepted = Accept.in(goal);
    saved.flatMap(SavedPlan::accept).ifPresent(accepted::addAll);
    RepairPlanner.Repair repair =
        RepairPlanner.plan(
            findings,
            snapshot,
            managers,
            patience,
            new Intent.Ranges(goal.get(Pipeline.RESERVED), goal.get(Pipeline.POOL), false),
            gone(accepted));
    SavedPlan now =
        new PlanExport(snapshot, repair.plan(), accepted, now()).forward(List.of(), List.of());
    saved.ifPresent(reviewed -> SavedPlanner.checkRepair(reviewed, now, repair.plan(), snapshot));

    List<String> lines = new ArrayList<>();
    repair.mends().forEach(each -> lines.add(line("MEND", each.msg())));
    repair
        .leaves()
        .forEach(each -> lines.addAll(List.of(line("LEAVE", each.msg()), line("", each.remedy()))));
    if (lines.isEmpty()) {
      lines.add(line("HEALTHY", "there is no finding to mend"));
    }
    if (!repair.plan().changes().isEmpty()) {
      lines.addAll(Overview.of(now.briefing()));
    }
    result().put("saved_plan", now);
    result().put("overview", lines);
    result().put("mends", repair.mends().stream().map(RepairPlanner.Reported::id).toList());
    result().put("leaves", repair.leaves().stream().map(RepairPlanner.Reported::id).toList());
    return repair.plan();
  }

  private void warnOfUnread() {
    snapshot
        .unread()
        .forEach(
            (host, why) ->
                result()
                    .warn(
                        host
                            + " could not be read, so nothing there is put back or verified. "
                            + why));
  }

  private GoneNodes gone(Set<String> accepted) {
    return new GoneNodes(snapshot.cluster(), accepted, now());
  }

  private Instant now() {
    return pipeline.observer().waiter().time().now();
  }

  private Result result() {
    return pipeline.session().result();
  }
}
