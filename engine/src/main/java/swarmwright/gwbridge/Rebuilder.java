package swarmwright.gwbridge;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import swarmwright.docker.Docker;
import swarmwright.docker.Network;
import swarmwright.node.LocalNetwork;
import swarmwright.node.ManagerGuard;
import swarmwright.node.NodeReport;
import swarmwright.node.Outcome;
import swarmwright.node.Wish;
import swarmwright.plan.Journal;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.PlanCode;
import swarmwright.plan.Run;
import swarmwright.plan.Step;
import swarmwright.plan.Words;
import swarmwright.protocol.Failure;

/**
 * Converges the bridge of the daemon at {@code docker_host}: refuses before touching anything, or
 * finishes and verifies, or puts the old bridge back, or says that the node is left drained.
 */
public final class Rebuilder {

  private final Run run;
  private final Method method;
  private final Stage stage;

  public Rebuilder(Run run) {
    this(run, Method.RESTART, Stage.ALL);
  }

  Rebuilder(Run run, Method method, Stage stage) {
    this.run = run;
    this.method = method;
    this.stage = stage;
  }

  /** Whether a run has left work on this daemon's bridge unfinished. */
  public static boolean isUnfinished(Run run) {
    try (JournalFile file = new JournalFile(run.args())) {
      return file.read().isPresent();
    }
  }

  public Outcome converge(Wish wish, boolean force) {
    try (JournalFile file = new JournalFile(run.args())) {
      Optional<Journal> journal = file.read();
      journal.ifPresent(
          found -> {
            if (stage == Stage.ALL || run.checkMode()) {
              run.result().put("unfinished", found.describe());
              run.result()
                  .warn(
                      found.describe()
                          + " The node may be drained. This request takes that work over.");
            }
            if (!run.checkMode()) {
              file.lock(journal);
            }
          });
      if (journal.isPresent() && !new Daemon(run).isUp()) {
        run.result().changed();
        if (run.checkMode()) {
          Proposal.report(run, Set.of(Diagnosis.Reason.UNFINISHED));
          run.result()
              .put(
                  "plan",
                  new Plan<>(
                          List.of(
                              Step.of(
                                  "Start the Docker daemon, and finish the rebuild", unused -> {})))
                      .describe());
          return outcome(journal.get().work(NodeWork.class));
        }
        revive(journal.get().work(NodeWork.class));
      }
      if (stage == Stage.REVIVE) {
        return new Outcome(false, Optional.empty(), Optional.empty());
      }
      if (journal.isEmpty()
          && (stage == Stage.REBUILD || stage == Stage.FINISH)
          && !run.checkMode()) {
        throw new Failure(
            PlanCode.LOCK_LOST,
            "This node has no rebuild in hand: another run has finished it, or the stage prepare"
                + " was skipped.");
      }
      return converge(wish, force, file, journal);
    }
  }

  private void revive(NodeWork work) {
    try {
      new Daemon(run).restart();
    } catch (Failure e) {
      throw new Failure(e.code(), Words.sentence(e.getMessage()) + " " + Rebuild.stranded(work));
    }
  }

  private Outcome converge(Wish wish, boolean force, JournalFile file, Optional<Journal> journal) {
    NodeReport report = NodeReport.ofOwn(run.docker());
    Optional<Docker> manager =
        run.args()
            .find(GwbridgeOptions.MANAGER_HOST)
            .map(run::docker)
            .or(
                () ->
                    Optional.of(run.docker())
                        .filter(own -> report.manager() && stage == Stage.ALL));
    Obstacles obstacles = new Obstacles();
    String action = NodeWork.summary(report.hostname());
    if (manager.isPresent()
        && !ManagerGuard.check(run, manager.get(), manager.get().info(), obstacles)) {
      obstacles.refuseIfAny(action);
    }
    Diagnosis diagnosis = new Diagnosis(report, ingressId(report, manager));
    Proposal proposal = new Proposal(run, diagnosis, manager, obstacles);
    // Without its file, as when the last run was on another machine, a node must still not stay
    // drained.
    boolean abandoned =
        journal.isEmpty()
            && manager
                .flatMap(docker -> ClusterHalf.unfinished(Journal.find(docker), report.id()))
                .isPresent();
    Optional<NodeWork> planned =
        journal
            .map(found -> proposal.resumed(found.work(NodeWork.class), wish))
            .or(() -> proposal.fresh(wish, force || abandoned, method));
    run.result().put("node_id", planned.map(NodeWork::nodeId).orElse(report.id()));
    run.result().put("disruptive", planned.filter(NodeWork::disruptive).isPresent());
    run.result().put("plan", List.of());
    if (planned.isEmpty()) {
      obstacles.refuseIfAny(action);
      Rebuild.reportNode(run, diagnosis);
      return new Outcome(false, diagnosis.bridge(), diagnosis.bridge());
    }
    NodeWork work = planned.get();
    run.result().put("strategy", work.method().name().toLowerCase(Locale.ROOT));
    file.checkWritable(obstacles);
    Optional<ClusterHalf> cluster = Optional.empty();
    if ((work.disruptive() || abandoned) && stage == Stage.ALL) {
      if (manager.isEmpty()) {
        obstacles.add(
            GwbridgeCode.MANAGER_NEEDED,
            "It must be drained first, and is no manager. Set manager_host, or use the role"
                + " swarm_network");
      }
      cluster =
          manager.flatMap(
              docker ->
                  ClusterHalf.plan(
                      run, docker, work.nodeId(), work.method(), journal.isPresent(), obstacles));
    }
    obstacles.refuseIfAny(action);

    NodeHalf node =
        new NodeHalf(
            run,
            diagnosis.ingressId(),
            () ->
                manager
                    .map(docker -> docker.swarm().workerToken())
                    .orElseGet(() -> run.args().get(GwbridgeOptions.JOIN_TOKEN)));
    Rebuild rebuild = new Rebuild(run, work, node, cluster, file);
    run.result().put("plan", rebuild.plan().describe());
    if (run.checkMode()) {
      run.result().changed();
      return outcome(work);
    }
    if (journal.isEmpty()) {
      file.lock(journal);
    }
    file.write(
        journal
            .orElseGet(
                () ->
                    Journal.begin(
                        run, report.hostname(), NodeWork.OPERATION, action, NodeWork.REMEDY, work))
            .with(work));
    rebuild.perform(stage, journal.isPresent());
    return stage == Stage.PREPARE
        ? outcome(work)
        : new Outcome(true, work.origin(), node.look().bridge());
  }

  private static Outcome outcome(NodeWork work) {
    return new Outcome(true, work.origin(), Optional.of(work.to()));
  }

  /** Asked of a manager if there is one. A worker alone must take its own for the cluster's. */
  private Optional<String> ingressId(NodeReport report, Optional<Docker> manager) {
    Optional<String> told = run.args().find(GwbridgeOptions.INGRESS_ID);
    if (told.isPresent()) {
      return told.filter(id -> !id.equals("none"));
    }
    return manager
        .map(
            docker ->
                run
                    .waiter()
                    .read(
                        "the ingress network",
                        () -> docker.networks().inCluster(Network::isIngress))
                    .stream()
                    .filter(Network::isAllocated)
                    .map(Network::id))
        .orElseGet(() -> report.ghosts(Optional.empty()).stream().map(LocalNetwork::id))
        .findFirst();
  }
}
