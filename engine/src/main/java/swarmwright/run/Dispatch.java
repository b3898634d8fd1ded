package swarmwright.run;

import static swarmwright.protocol.ErrorCode.HOOK_FAILED;
import static swarmwright.protocol.ErrorCode.INCOMPLETE;
import static swarmwright.protocol.ErrorCode.NOT_A_MANAGER;
import static swarmwright.protocol.ErrorCode.UNFINISHED;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.plan.Change;
import swarmwright.plan.ChangeType;
import swarmwright.plan.Fingerprint;
import swarmwright.plan.Plan;
import swarmwright.plan.PlannedChange;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;
import swarmwright.run.Mailbox.Answer;
import swarmwright.swarm.Member;

/**
 * Runs a plan through hosts that reach only their own daemons.
 *
 * <p>One engine on a manager leads, and lives as long as the run. It holds the lock and all the
 * state. Through a {@link Mailbox} it has the playbook carry an {@link Assignment} to each node,
 * and it takes no step that the playbook has not seen.
 *
 * <p>A result with {@code next} is the leader's last word: the run has ended, or goes on with the
 * first of those managers that answers. A result without one means that the leader was lost.
 */
public final class Dispatch {
  /**
   * The run, as it is handed to the manager that is to lead it.
   *
   * @param isPassedOn whether another manager has declined to lead the current change, so that this
   *     one must lead it
   */
  private record Handover(Play play, RunState state, boolean isPassedOn) {}

  private final Session session;
  private final Runner runner;
  private final String host;
  private final String key;

  public Dispatch(Session session, Runner runner, String host, String key) {
    this.session = session;
    this.runner = runner;
    this.host = host;
    this.key = key;
    session.result().put("next", List.of());
  }

  /** Shows the plan, and hands it to a manager. Nothing is written yet. */
  public void start(Plan plan, Play play) {
    boolean isForecast = runner.announce(plan);
    NodeMessages warnings = new NodeMessages();
    List<String> hostnames = play.hosts().values().stream().map(Member::hostname).toList();
    session.result().takeWarnings().forEach(warning -> warnings.add(hostnames, warning));
    warnings.merged().forEach(session.result()::warn);
    if (!isForecast && plan.changesAnything()) {
      handOver(new Handover(play, RunState.of(plan, Runner.newRunId()), false), play.managers());
    }
  }

  /** Does what the leader has asked of this node. */
  public void work(String assignment) {
    session.result().remove("next");
    session.speakAs(host);
    Assignment.Report report =
        Envelope.open(assignment, Assignment.class).carryOut(session, runner, host, key);
    session.result().put("reply", Envelope.wrap(report));
  }

  /**
   * Connects to this manager's daemon. If that fails, the result has no {@code next}, and the
   * playbook asks another manager.
   */
  public void connect() {
    session.result().remove("next");
    runner.observer().daemons().manager();
    session.result().put("next", List.of());
  }

  /**
   * Checks that this host, which is outside a play of workers, can lead it. If not, the result has
   * no {@code next}, and the playbook asks another host.
   */
  public void offerToLead() {
    session.result().remove("next");
    if (!runner.observer().hasWorkingManager()) {
      throw new Failure(NOT_A_MANAGER, host + " is not a working manager.");
    }
  }

  /**
   * Leads the run to its end, or as far as this manager should.
   *
   * @param lost the managers that had this {@code handover} before, each with its last bookmark
   * @param failedHosts those on which the operator's tasks have failed during a pause
   * @param wayBack the file on the controller that reverses the run
   */
  public void lead(
      String handover, List<Answer> lost, List<String> failedHosts, Optional<String> wayBack) {
    Handover given = Envelope.open(handover, Handover.class);
    RunState state = given.state();
    state.runId = Lock.successor(state.runId);
    connect();
    if (state.hasChanged()) {
      session.result().changed();
    }
    try (StepRunner context =
        new StepRunner(
            session,
            runner.observer(),
            Duration.ofSeconds(given.play().networkPatience()),
            state,
            host,
            Optional.empty())) {
      lead(context, given, lost, failedHosts);
    } catch (Failure e) {
      if (given.play().managers().size() > 1 && !hasDaemon()) {
        session.result().remove("next");
        throw e;
      }
      conclude(state);
      throw withAdvice(e, state, wayBack.filter(unused -> session.result().isChanged()));
    }
  }

  private void lead(
      StepRunner context, Handover given, List<Answer> lost, List<String> failedHosts) {
    RunState state = given.state();
    Play play = given.play();
    int first = state.position;
    StepExecutor executor =
        new PlayExecutor(
            session,
            context,
            state,
            play,
            session.playbook(context.lock::renew),
            key,
            () ->
                (given.isPassedOn() && state.position == first) || !restartsOwnDaemon(state, play),
            Optional.empty());
    Execution execution = new Execution(session, context, state, executor);
    if (!failedHosts.isEmpty()) {
      throw execution.abandon(
          HOOK_FAILED,
          "Could not "
              + context.change().summary()
              + ": the tasks failed on "
              + Words.list(failedHosts)
              + ".");
    }
    if (given.isPassedOn() || !lost.isEmpty()) {
      context.lock.inherit();
    }
    lost.stream()
        .filter(answer -> !answer.reply().isEmpty())
        .reduce((earlier, later) -> later)
        .filter(last -> !state.onlyChecksUpTo(Integer.parseInt(last.reply())))
        .ifPresent(last -> takeOverFrom(last, execution));
    execution.advance();
    if (state.hasChangeLeft() && context.change() instanceof Change.Pause pause) {
      session.result().put("paused_for", pause.hosts());
      handOver(new Handover(play, state, false), play.managers());
      return;
    }
    if (state.hasChangeLeft()) {
      passOn(play, state, context);
      return;
    }
    if (!play.unread().isEmpty()) {
      throw new Failure(
          INCOMPLETE,
          "The unfinished work is finished, but "
              + Words.list(play.unread().keySet())
              + " could not be checked. Run this again once each answers. "
              + String.join(" ", play.unread().values()));
    }
    conclude(state);
  }

  /** A manager cannot renew the lock while its daemon restarts, or is out of the swarm. */
  private boolean restartsOwnDaemon(RunState state, Play play) {
    Change change = state.current().change();
    return !change.nodeIds().isEmpty()
        && change.takesLock()
        && state.current().host().equals(host)
        && play.managers().size() > 1;
  }

  /**
   * Hands the run to another manager. If none answers, this one can still lead a restart of its own
   * daemon, but not a rejoin.
   */
  private void passOn(Play play, RunState state, StepRunner context) {
    List<String> others = new ArrayList<>(play.managers());
    others.remove(host);
    if (!context.change().leavesSwarm()) {
      others.add(host);
    }
    context.lock.handOver();
    handOver(new Handover(play, state, true), others);
  }

  /**
   * The first manager is asked once more at the end, because it may have lost only its connection.
   */
  private void handOver(Handover handover, List<String> managers) {
    session
        .result()
        .put("next", Stream.concat(managers.stream(), Stream.of(managers.get(0))).toList());
    session.result().put("handover", Envelope.wrap(handover));
  }

  /**
   * Continues after the leader was lost. Only the journal shows how far it got, so the run ends
   * with the change in the journal.
   */
  private void takeOverFrom(Answer lost, Execution execution) {
    RunState state = execution.state();
    String why = "The run lost its manager " + lost.host() + ": " + Words.sentence(lost.msg());
    session.progress("The run lost its manager " + lost.host() + ", and " + host + " takes over.");
    session.result().changed();
    state.skipTo(Integer.parseInt(lost.reply()));
    Optional<Change> change = execution.context().lock.change();
    Optional<PlannedChange> rest =
        change.flatMap(begun -> ChangeType.of(begun).remainder(begun, runner.observer()));
    if (rest.isEmpty()) {
      change.ifPresent(other -> state.set(state.current().with(other, List.of())));
      throw change.isPresent()
          ? execution.leaveUnfinished(UNFINISHED, why)
          : execution.abandon(UNFINISHED, why);
    }
    state.changes.subList(state.position, state.changes.size()).clear();
    state.changes.add(rest.get());
    // The lost manager has checked these facts, and may have changed them since.
    state.madeFor = Fingerprint.NONE;
    state.notes.shortfalls().add(why + " Run this again once it answers.");
  }

  private boolean hasDaemon() {
    try {
      return runner.observer().hasWorkingManager();
    } catch (Failure silent) {
      return false;
    }
  }

  private void conclude(RunState state) {
    state.warnings.merged().forEach(session.result()::warn);
    session.result().put("nodes", List.copyOf(state.notes.nodes().values()));
    session.result().put("answered", state.notes.answered());
    session.result().put("interruptions", state.interruptions.describe());
    session.result().put("summary", Summary.of(state));
  }

  private static Failure withAdvice(Failure failure, RunState state, Optional<String> wayBack) {
    String reminder =
        state.changes.stream()
            .limit(state.position + 1L)
            .map(PlannedChange::change)
            .flatMap(
                change ->
                    change instanceof Change.Pause pause
                        ? Stream.of(pause.reminder())
                        : Stream.empty())
            .reduce("", (earlier, later) -> later);
    String advice =
        reminder
            + wayBack
                .map(
                    file ->
                        " To go back, run the playbook with swarm_network_apply_plan set to "
                            + file
                            + ".")
                .orElse("");
    return advice.isEmpty() ? failure : new Failure(failure.code(), failure.reason() + advice);
  }
}
