package swarmwright.run;

import static swarmwright.protocol.ErrorCode.HOSTS_MISSING;
import static swarmwright.protocol.ErrorCode.TIMEOUT;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import swarmwright.observe.Observer;
import swarmwright.plan.Change;
import swarmwright.plan.Notes;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Step;
import swarmwright.plan.StepKind;
import swarmwright.protocol.Code;
import swarmwright.protocol.ErrorCode;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;
import swarmwright.run.Assignment.Report;
import swarmwright.run.Mailbox.Answer;
import swarmwright.run.Mailbox.Call;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Diagnosis;
import swarmwright.swarm.Member;

/**
 * Takes the managers' steps in this process, and has the playbook carry every other step to its
 * node. The leader's own node is called like any other, so the leader can renew the lock meanwhile.
 *
 * @param leads whether this manager is to lead the current change
 * @param turn in a batch, where this change leaves its call for the next round
 */
record PlayExecutor(
    Session session,
    StepRunner context,
    RunState state,
    Play play,
    Playbook playbook,
    String key,
    BooleanSupplier leads,
    Optional<BatchRun.Turn> turn)
    implements StepExecutor {
  @Override
  public boolean takesUp() {
    if (!leads.getAsBoolean()) {
      return false;
    }
    if (turn.isEmpty()) {
      playbook.mark(String.valueOf(state.position));
    }
    playbook.awaitRead();
    return true;
  }

  @Override
  public boolean take(Step step) {
    Optional<Answer> answer = turn.flatMap(BatchRun.Turn::takeAnswer);
    if (answer.isPresent()) {
      absorbOwners(answer.get());
      return true;
    }
    playbook.leave(Notice.of(state));
    boolean isUnderWay = turn.filter(BatchRun.Turn::takeStartedDrain).isPresent();
    if (!isUnderWay) {
      session.progress(state.line());
    }
    switch (step.location()) {
      case MANAGER -> {
        playbook.awaitRead();
        if (turn.isPresent() && !isUnderWay && step.kind() instanceof StepKind.Drains drain) {
          drain.start(context);
          session.result().changed();
          turn.get().awaitDrain();
          return false;
        }
        context.perform(step);
        state.step++;
      }
      case NODE -> {
        List<Step> steps = stepsOnNode();
        Call call =
            callFor(
                steps,
                state.current().steps().stream()
                    .skip(state.step + (long) steps.size())
                    .noneMatch(PlayExecutor::isOnNode));
        // The nodes of a batch take their own steps in one round, once all are drained.
        if (turn.isPresent()
            && state.current().steps().stream()
                .limit(state.step)
                .anyMatch(each -> each.kind() instanceof StepKind.Drains)) {
          turn.get().await(call);
          return false;
        }
        absorbOwners(ask(call));
      }
      case EVERY_NODE -> onEveryNode(step);
    }
    return !(context.change() instanceof Change.Pause);
  }

  @Override
  public void takeTogether(int size) {
    new BatchRun(this, size).take();
  }

  /** A node gets all of its consecutive steps in one call. */
  private List<Step> stepsOnNode() {
    return state.current().steps().stream()
        .skip(state.step)
        .takeWhile(PlayExecutor::isOnNode)
        .toList();
  }

  private void absorbOwners(Answer answer) {
    Report report = open(answer);
    // A node that fails while it tidies up has failed in its last step.
    state.step +=
        Math.min(report.taken(), stepsOnNode().size() - (report.code().isEmpty() ? 0 : 1));
    if (!report.notes().nodes().isEmpty()) {
      // A node that has joined again is listed under its new ID alone.
      context.change().nodeIds().forEach(state.notes.nodes()::remove);
    }
    absorb(state.current().host(), report);
    if (report.planned().filter(PlannedChange::isTakenApart).isPresent()) {
      state.set(state.current().takenApart());
    }
    report.planned().map(PlannedChange::change).ifPresent(context::amend);
    requireSuccess(report);
  }

  private static boolean isOnNode(Step step) {
    return step.location() == Step.Location.NODE;
  }

  @Override
  public Diagnosis diagnosis() {
    return requireSuccess(open(ask(callFor(List.of(), false)))).diagnosis().orElseThrow();
  }

  private Call callFor(List<Step> steps, boolean isLast) {
    PlannedChange planned = state.current();
    Optional<String> token =
        steps.stream().anyMatch(step -> step.kind() instanceof StepKind.Joins)
            ? Optional.of(
                context.waiter().read("the join token", context.manager().swarm()::workerToken))
            : Optional.empty();
    Assignment assignment =
        new Assignment(
            new PlannedChange(
                planned.change(), steps, planned.host(), Optional.empty(), planned.isTakenApart()),
            IntStream.range(1, steps.size()).mapToObj(state::lineAhead).toList(),
            context.isUndoing(),
            isLast,
            Notes.none(),
            play.networkPatience(),
            context.ingressId(),
            token.map(secret -> Envelope.seal(secret, key)));
    return new Call(planned.host(), Envelope.wrap(assignment));
  }

  private Answer ask(Call call) {
    return playbook.ask(new Mailbox.Round(List.of(call), false)).get(0);
  }

  /**
   * If the node gives no answer, the run halts: the node may have taken any number of steps, and
   * may still be working.
   */
  private static Report open(Answer answer) {
    return answer
        .open(Report.class)
        .orElseThrow(
            () ->
                new Halt(
                    HOSTS_MISSING,
                    answer.host() + " gave no answer: " + Words.sentence(answer.msg())));
  }

  private Report requireSuccess(Report report) {
    if (!report.code().isEmpty()) {
      throw new Failure(named(report.code()), state.current().host() + ": " + report.reason());
    }
    return report;
  }

  private void onEveryNode(Step step) {
    boolean isUrgent = step.kind() instanceof StepKind.Urgent;
    NodeMessages faults = new NodeMessages();
    NodeMessages unverified = new NodeMessages();
    Code code = HOSTS_MISSING;
    for (Answer answer : playbook.ask(new Mailbox.Round(callsFor(step), isUrgent))) {
      Optional<Report> report = answer.open(Report.class);
      report.ifPresent(given -> absorb(answer.host(), given));
      String reason = report.map(Report::reason).orElse(Words.sentence(answer.msg()));
      String name = report.map(Report::code).orElse(HOSTS_MISSING.name());
      if (name.isEmpty()) {
        continue;
      }
      // Once the services are back, a node that cannot be asked is no reason to stop them again.
      if (context.isUndoing()
          || (step.kind() instanceof StepKind.ToleratesSilence && named(name) != TIMEOUT)) {
        unverified.add(answer.host(), answer.host() + " was not verified: " + reason);
      } else {
        faults.add(answer.host(), answer.host() + ": " + reason);
        code = named(name);
      }
    }
    state.notes.shortfalls().addAll(unverified.merged());
    if (!faults.merged().isEmpty()) {
      throw new Failure(code, String.join(" ", faults.merged()));
    }
    state.step++;
  }

  private List<Call> callsFor(Step step) {
    Optional<String> ingressId = context.ingressId();
    Change excerpt = context.change().excerpt();
    Map<Observer.Depth, ClusterState> read = new HashMap<>();
    Supplier<ClusterState> swarm =
        () -> read.computeIfAbsent(Observer.Depth.EVERYTHING, context.observer()::cluster);
    List<Call> calls = new ArrayList<>();
    for (Map.Entry<String, Member> host : play.hosts().entrySet()) {
      for (StepKind share : step.kind().shareOf(host.getValue(), swarm).stream().toList()) {
        Assignment work =
            new Assignment(
                PlannedChange.of(
                    excerpt,
                    List.of(new Step(share, step.location(), step.description(), List.of()))),
                List.of(),
                context.isUndoing(),
                false,
                share.notesFor(host.getKey(), host.getValue(), state.notes),
                play.networkPatience(),
                ingressId,
                Optional.empty());
        calls.add(new Call(host.getKey(), Envelope.wrap(work)));
      }
    }
    return calls;
  }

  private void absorb(String host, Report report) {
    if (report.changed()) {
      session.result().changed();
    }
    state.notes.addAll(report.notes());
    String hostname = Objects.requireNonNull(play.hosts().get(host)).hostname();
    for (String warning : report.warnings()) {
      state.warnings.add(List.of(host, hostname), warning);
    }
  }

  /** The runner compares codes by identity, so a node's code must become the same constant. */
  private static Code named(String name) {
    return Stream.<Code>of(ErrorCode.values())
        .filter(code -> code.name().equals(name))
        .findFirst()
        .orElse(() -> name);
  }

  @Override
  public boolean keepsLock() {
    return true;
  }

  @Override
  public String remedy() {
    return "run the playbook again.";
  }
}
