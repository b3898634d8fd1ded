package swarmwright.run;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import swarmwright.observe.Observer;
import swarmwright.observe.Waiter;
import swarmwright.plan.Change;
import swarmwright.plan.ChangeType;
import swarmwright.plan.Notes;
import swarmwright.plan.Obstacles;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Step;
import swarmwright.plan.StepContext;
import swarmwright.plan.StepKind;
import swarmwright.protocol.Args;
import swarmwright.swarm.Diagnosis;
import swarmwright.swarm.NodeState;

/**
 * Takes a run's steps on one host. For each, it runs the guards, writes the node's journal and
 * performs the step.
 */
final class StepRunner implements StepContext, AutoCloseable {
  /** What the leader of a play has told a node, which may reach no manager by itself. */
  record Briefing(Optional<String> ingressId, Optional<String> joinToken) {}

  final Lock lock;
  private final Session session;
  private final RunState state;
  private final String host;
  private final Optional<Briefing> briefing;
  private final Observer observer;
  private final Waiter forNetworks;
  private @Nullable JournalFile file;

  StepRunner(
      Session session,
      Observer observer,
      Duration networkPatience,
      RunState state,
      String host,
      Optional<Briefing> briefing) {
    this.host = host;
    this.session = session;
    this.state = state;
    this.briefing = briefing;
    this.lock =
        new Lock(
            observer,
            state.runId,
            session::progress,
            () -> state.hasChangeLeft() && state.step().isPresent() ? state.line() : "");
    this.observer =
        new Observer(
            observer.daemons().through(lock::guard), observer.waiter().pulsing(lock::renew));
    this.forNetworks = session.observer(Optional.empty(), networkPatience).waiter();
  }

  /** For one change of a batch. It has the same lock as the run. */
  StepRunner(StepRunner run, RunState state) {
    this.host = run.host;
    this.session = run.session;
    this.state = state;
    this.briefing = run.briefing;
    this.lock = run.lock;
    this.observer = run.observer;
    this.forNetworks = run.forNetworks;
  }

  void perform(Step step) {
    Obstacles obstacles = new Obstacles();
    step.kind().guard(this, obstacles);
    type().guard(state.current(), step.kind(), this, obstacles);
    obstacles.refuseIfAny(
        step.description().substring(0, 1).toLowerCase(Locale.ROOT)
            + step.description().substring(1));
    if (step.location() == Step.Location.NODE) {
      keepOnNode();
      file().ifPresent(own -> own.note(step.description()));
    }
    if (step.kind() instanceof StepKind.TakesApart) {
      state.set(state.current().takenApart());
    }
    step.kind().perform(this);
    if (step.kind().changes()) {
      session.result().changed();
    }
  }

  private Optional<JournalFile> file() {
    if (file == null) {
      file = findFile().orElse(null);
    }
    return Optional.ofNullable(file);
  }

  private Optional<JournalFile> findFile() {
    return change()
        .keptOnNode()
        .map(network -> new JournalFile(session.args(), observer().daemons().own(), network));
  }

  /** When the change that is in the journal was begun, if this process can read that journal. */
  Optional<Instant> begunAt() {
    boolean isOwn = host().isEmpty() || host().equals(state.current().host());
    return (change().takesLock()
            ? lock.journal()
            : findFile().filter(unused -> isOwn).flatMap(JournalFile::read))
        .flatMap(Journal::begunAt);
  }

  void keepOnNode() {
    file().ifPresent(own -> own.keep(change(), this::newJournal));
  }

  private Journal newJournal() {
    String hostname = waiter().read("the node's name", node()::info).hostname();
    return Journal.of(change(), Lock.holderName(hostname), waiter().time().now());
  }

  /** Deletes the node's own journal. In a play, each node deletes its own after its last step. */
  void dropFromNode() {
    String owner = state.current().host();
    if (owner.isEmpty() || host().isEmpty() || owner.equals(host())) {
      file().ifPresent(JournalFile::delete);
    }
    file = null;
  }

  ChangeType type() {
    return ChangeType.of(change());
  }

  Diagnosis diagnosis() {
    NodeState node = waiter().read("the node's state", observer()::own);
    return new Diagnosis(node, change().nodeIds().isEmpty() ? Optional.empty() : ingressId());
  }

  @Override
  public Observer observer() {
    if (!state.hasChangeLeft()) {
      return observer;
    }
    // Outside a play, a change's host is one of the daemons in "nodes".
    String owner = host().isEmpty() ? state.current().host() : "";
    Observer own = owner.isEmpty() ? observer : observer.at(owner);
    return change().nodeIds().isEmpty() && !change().transitions().isEmpty()
        ? new Observer(own.daemons(), forNetworks, own.isAtHome())
        : own;
  }

  @Override
  public Args args() {
    return session.args();
  }

  @Override
  public Optional<String> joinToken() {
    return briefing.flatMap(Briefing::joinToken);
  }

  @Override
  public void releaseLock() {
    if (!state.isInBatch()) {
      lock.finish();
    }
  }

  /**
   * Keeps the journal for the next run. A batch gives up the lock only once all its changes have
   * ended.
   */
  void leaveJournal() {
    if (!state.isInBatch()) {
      lock.release();
    }
  }

  @Override
  public Change change() {
    return state.current().change();
  }

  @Override
  public List<PlannedChange> ahead() {
    return state.changes.subList(state.position + 1, state.changes.size());
  }

  @Override
  public Set<String> batch() {
    return state.batch;
  }

  @Override
  public void amend(Change change) {
    // If the lock is merely kept during this change, the journal must not offer the change to the
    // next run.
    lock.amend(
        change.takesLock() ? change : new Change.Checkup(change.summary()),
        !state.hasBegun && state.current().resumes().isEmpty());
    state.set(state.current().with(change, state.current().steps()));
    if (file != null) {
      keepOnNode();
    }
  }

  @Override
  public boolean isUndoing() {
    return state.direction == RunState.Direction.BACK;
  }

  @Override
  public Notes notes() {
    return state.notes;
  }

  @Override
  public <T> Optional<T> device(Class<T> type) {
    return session.device(type);
  }

  @Override
  public void warn(String warning) {
    session.result().warn(warning);
  }

  @Override
  public String host() {
    return host;
  }

  @Override
  public Optional<String> ingressId() {
    return briefing.map(Briefing::ingressId).orElseGet(observer()::ingressId);
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }
}
