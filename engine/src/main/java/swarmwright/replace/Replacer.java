package swarmwright.replace;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import swarmwright.docker.Docker;
import swarmwright.docker.Info;
import swarmwright.docker.Port;
import swarmwright.node.AddressGuard;
import swarmwright.node.ManagerGuard;
import swarmwright.node.MeshEvidence;
import swarmwright.node.NodeReport;
import swarmwright.node.NodeViews;
import swarmwright.node.Outcome;
import swarmwright.node.Wish;
import swarmwright.plan.Journal;
import swarmwright.plan.Lock;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.Run;
import swarmwright.protocol.Failure;

/**
 * Converges one swarm network: refuses before touching anything, or finishes and verifies, or puts
 * things back. Work that an earlier run left is finished, or undone if the wish is the old state.
 */
public final class Replacer {

  private final Run run;
  private final Subject subject;
  private final Strategy strategy;

  public Replacer(Run run, Subject subject, Strategy strategy) {
    this.run = run;
    this.subject = subject;
    this.strategy = strategy;
  }

  /** Whether a run has left work on this network unfinished. Call this on a manager. */
  public static boolean isUnfinished(Run run, Subject subject) {
    return Journal.find(run.docker()).filter(journal -> isAbout(journal, subject)).isPresent();
  }

  private static boolean isAbout(Journal journal, Subject subject) {
    return journal.operation().equals(Replacement.OPERATION)
        && journal.work(Replacement.class).subject().equals(subject);
  }

  public Outcome converge(Wish wish, boolean force) {
    return converge(wish, force, Stage.ALL, Optional.empty());
  }

  public Outcome converge(Wish wish, boolean force, Stage stage, Optional<String> runId) {
    Docker manager = run.docker();
    Info info = manager.info();
    Obstacles obstacles = new Obstacles();
    if (!ManagerGuard.check(run, manager, info, obstacles)) {
      wish.resolve(Optional.empty(), obstacles)
          .ifPresent(wanted -> AddressGuard.checkSettings(wanted, obstacles));
      obstacles.refuseIfAny("change " + subject);
    }
    Lock lock = new Lock(run, manager, info.hostname(), runId);
    if (stage == Stage.ALL || stage == Stage.DETACH || run.checkMode()) {
      return begin(wish, force, stage, lock, info.hostname());
    }
    if (!lock.isHeld()) {
      if (stage == Stage.UNDO) {
        return new Outcome(false, Optional.empty(), Optional.empty());
      }
      throw Lock.lost();
    }
    Journal journal = lock.takeOver();
    return new Execution(run, lock, journal).perform(journal.work(Replacement.class), stage);
  }

  private Outcome begin(Wish wish, boolean force, Stage stage, Lock lock, String hostname) {
    Docker manager = run.docker();
    Optional<Journal> found = run.waiter().read("the journal", () -> Journal.find(manager));
    Optional<Journal> own = found.filter(journal -> isAbout(journal, subject));
    NodeViews views = new NodeViews(run, UnaryOperator.identity());
    Map<String, NodeReport> reports = own.isPresent() ? views.answering() : views.all();
    Snapshot swarm =
        run.waiter().read("the swarm's state", () -> Snapshot.observe(manager, subject, reports));
    run.result().put("network_id", swarm.networkId());
    run.result()
        .put(
            "published_ports",
            swarm.services().stream()
                .flatMap(service -> service.ports().stream())
                .filter(port -> port.usesIngress() && port.protocol().equals("tcp"))
                .map(Port::published)
                .sorted()
                .toList());
    Intent intent = new Intent(run, subject, strategy, swarm);
    Optional<Replacement> planned;
    try {
      planned =
          own.isPresent()
              ? Optional.of(intent.resumed(own.get().work(Replacement.class), wish))
              : intent.fresh(wish, force);
    } catch (Failure refusal) {
      // Other work, even if it began while the swarm was being read, may be the cause of what was
      // seen.
      throw own.isPresent()
          ? refusal
          : found.map(Journal::blocksOtherWork).or(lock::refusalIfTaken).orElse(refusal);
    }
    run.result()
        .put(
            "plan",
            planned.map(work -> Planner.plan(swarm, work).all()).orElse(Plan.empty()).describe());
    found.ifPresent(
        journal -> {
          run.result().put("unfinished", journal.describe());
          run.result()
              .warn(
                  journal.describe()
                      + (own.isPresent()
                          ? " Unless it still runs, this request takes that work over."
                          : " If it no longer runs: " + journal.remedy()));
        });
    if (planned.isEmpty()) {
      reportUnchanged(swarm);
      return new Outcome(false, swarm.spec(), swarm.spec());
    }
    if (found.isPresent() && own.isEmpty()) {
      throw found.get().blocksOtherWork();
    }
    Replacement work = planned.get();
    if (run.checkMode()) {
      run.result().changed();
      return new Outcome(true, own.isPresent() ? work.origin() : swarm.spec(), work.target());
    }
    Journal journal;
    if (own.isPresent()) {
      journal = lock.takeOver();
      work = intent.resumed(journal.work(Replacement.class), wish);
    } else {
      journal =
          Journal.begin(
              run,
              hostname,
              Replacement.OPERATION,
              Intent.verb(work) + " " + subject,
              "run the same request again, on any manager, to finish it, or ask for the old"
                  + " settings to undo it.",
              work);
      lock.acquire(journal);
    }
    return new Execution(run, lock, journal).perform(work, stage);
  }

  private void reportUnchanged(Snapshot swarm) {
    if (subject.isIngress()) {
      List<MeshEvidence.Verdict> verdicts =
          swarm.network().isPresent()
              ? swarm.verdicts()
              : MeshEvidence.judgeAbsence(swarm.nodes(), swarm.reports());
      run.result().put("nodes", verdicts.stream().map(MeshEvidence.Verdict::describe).toList());
      verdicts.forEach(
          verdict ->
              verdict
                  .fault()
                  .ifPresent(
                      fault -> run.result().warn("Node " + fault + ", so it was not verified.")));
    }
  }
}
