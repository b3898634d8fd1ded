package swarmwright.replace;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Service;
import swarmwright.node.MeshNudge;
import swarmwright.node.Outcome;
import swarmwright.node.Settings;
import swarmwright.plan.Journal;
import swarmwright.plan.Lock;
import swarmwright.plan.Plan;
import swarmwright.plan.PlanCode;
import swarmwright.plan.Run;
import swarmwright.plan.Runner;
import swarmwright.plan.Words;
import swarmwright.protocol.Failure;

/** Runs the stages of a replacement whose lock is held, and accounts for how it ends. */
record Execution(Run run, Lock lock, Journal journal) {
  Outcome perform(Replacement work, Stage stage) {
    run.result().changed();
    Job job = new Job(run, lock, journal, journal.work(Replacement.class), stage == Stage.FINISH);
    job.amend(work);
    if (stage == Stage.UNDO) {
      throw Runner.undoAfter(
          run,
          new Failure(ReplaceCode.INCOMPLETE, "The staged run was given up"),
          () -> undo(job),
          () -> stranded(job));
    }
    Runner.finishOrUndo(run, () -> advance(job, stage), () -> undo(job), () -> stranded(job));
    if (stage == Stage.DETACH || stage == Stage.REPLACE) {
      lock.park();
      run.result().put("pending", true);
      return new Outcome(true, work.origin(), work.target());
    }
    Optional<NetworkSpec> after =
        run.waiter()
            .read("the network", () -> work.subject().find(job.manager))
            .map(network -> network.spec().withoutVxlanIds());
    try {
      lock.finish();
    } catch (Failure e) {
      throw new Failure(PlanCode.UNFINISHED, Words.sentence(e.getMessage()) + " " + stranded(job));
    }
    if (!job.shortfalls.isEmpty()) {
      throw new Failure(
          ReplaceCode.INCOMPLETE,
          "The change to "
              + work.subject()
              + " is made, and it is now "
              + after.map(Settings::brief).orElse("absent")
              + ", but not all is well. "
              + String.join(" ", job.shortfalls));
    }
    return new Outcome(true, work.origin(), after);
  }

  private void advance(Job job, Stage stage) {
    Snapshot swarm = job.observe();
    Planner.Stages stages = Planner.plan(swarm, job.work());
    Plan<Job> plan =
        switch (stage) {
          case DETACH -> stages.detach();
          case REPLACE -> stages.detach().then(stages.replace());
          case FINISH -> stages.finish();
          case ALL, UNDO -> stages.all();
        };
    plan.apply(run, job);
    String networkId =
        run.waiter()
            .read("the network", () -> job.subject().find(job.manager))
            .map(Network::id)
            .orElse("");
    run.result().put("network_id", stage == Stage.DETACH && plan.isEmpty() ? "" : networkId);
  }

  private String undo(Job job) {
    job.turnBack();
    advance(job, Stage.UNDO);
    new MeshNudge(run, job.manager).tidy();
    lock.finish();
    Replacement work = job.work();
    return "Everything was put back: "
        + work.subject()
        + " is "
        + work.origin().map(Settings::brief).orElse("absent")
        + " as before"
        + (work.services().isEmpty()
            ? "."
            : ", with " + Words.named("service", work.serviceNames()) + " restored.")
        + job.shortfalls.stream()
            .map(shortfall -> " But: " + shortfall)
            .collect(Collectors.joining());
  }

  private String stranded(Job job) {
    String state;
    try {
      List<String> off =
          job.services(job.manager.services().list()).values().stream()
              .filter(service -> Binding.isOff(service.spec().labels()))
              .map(Service::name)
              .toList();
      state =
          "Now "
              + job.subject()
              + " is "
              + job.subject()
                  .find(job.manager)
                  .map(network -> Settings.brief(network.spec()))
                  .orElse("absent")
              + (off.isEmpty()
                  ? ", and no service is off it."
                  : ", and it does not serve " + Words.named("service", off) + ".");
    } catch (Failure unreadable) {
      state =
          "The swarm cannot be read now"
              + (job.work().services().isEmpty()
                  ? "."
                  : "; "
                      + Words.named("service", job.work().serviceNames())
                      + " may be off the network.");
    }
    lock.release();
    return state + " The journal is kept: " + journal.remedy();
  }
}
