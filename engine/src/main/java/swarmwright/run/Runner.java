package swarmwright.run;

import static swarmwright.protocol.ErrorCode.JOURNAL_UNUSABLE;
import static swarmwright.protocol.ErrorCode.LOCKED;
import static swarmwright.protocol.ErrorCode.OTHER_WORK_UNFINISHED;
import static swarmwright.protocol.ErrorCode.RESTART_FAILED;
import static swarmwright.protocol.ErrorCode.UNFINISHED;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import swarmwright.docker.Docker;
import swarmwright.docker.Network;
import swarmwright.observe.Observer;
import swarmwright.plan.Change;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Unfinished;
import swarmwright.protocol.Failure;

/** The runner, as modules see it: it tells them of unfinished work, and runs their plans. */
public final class Runner {
  private final Session session;
  private final Observer observer;
  private final String runId = newRunId();
  private final List<Map<String, Object>> shown = new ArrayList<>();
  private final List<Change> done = new ArrayList<>();
  private boolean sawBareLock;

  /**
   * The cluster is reached through {@code managerHost}, or else through the daemon at {@code
   * docker_host}.
   */
  public Runner(Session session, Optional<String> managerHost) {
    this.session = session;
    this.observer = session.observer(managerHost, session.args().get(RunOptions.WAIT_TIMEOUT));
  }

  /** The ID only tells runs apart. A UUID would cost start-up time, to seed a secure generator. */
  static String newRunId() {
    return Long.toHexString(new Random().nextLong())
        + Long.toHexString(ProcessHandle.current().pid());
  }

  public Observer observer() {
    return observer;
  }

  /** The unfinished work in the swarm's journal. This reads it once, and does not retry. */
  public static Optional<Unfinished> unfinished(Docker manager) {
    return Lock.read(manager).flatMap(Journal::unfinished);
  }

  /** The work in the swarm's journal. Call this if there is a working manager. */
  public Optional<Unfinished> unfinished() {
    return noting(
        observer.waiter().read("the journal", () -> Lock.read(observer.daemons().manager())));
  }

  /**
   * Reads the journal once, through the daemon at {@code docker_host}. It fails unless that is a
   * working manager.
   */
  public Optional<Unfinished> unfinishedHere() {
    return noting(Lock.read(observer.daemons().node()));
  }

  private Optional<Unfinished> noting(Optional<Journal> journal) {
    sawBareLock = journal.filter(found -> found.change().isEmpty()).isPresent();
    return journal.flatMap(Journal::unfinished);
  }

  /** The work on a local network or the gateway bridge in this node's journal. */
  public Optional<Unfinished> unfinishedOnNode(String network) {
    return unfinishedOn(observer.daemons().own(), network);
  }

  public Optional<Unfinished> unfinishedOn(String host, String network) {
    return new JournalFile(session.args(), host, network).read().flatMap(Journal::unfinished);
  }

  /** All the work in the journals of the daemon at {@code host}, by network. */
  public Map<String, Unfinished> unfinishedOn(String host) {
    List<String> networks = new ArrayList<>(JournalFile.networks(session.args(), host));
    networks.add(Network.GWBRIDGE);
    Map<String, Unfinished> all = new TreeMap<>();
    networks.forEach(
        network -> unfinishedOn(host, network).ifPresent(work -> all.put(network, work)));
    return all;
  }

  /** The run that has the swarm's lock. Telling that it has died can take as long as the lease. */
  public Optional<RunStatus> status() {
    return new Lock(observer, runId, session::progress).status();
  }

  /** The runs in this node's own journals, which can be read while its daemon is down. */
  public List<RunStatus> statusOnNode() {
    String host = observer.daemons().own();
    return unfinishedOn(host).keySet().stream()
        .flatMap(network -> new JournalFile(session.args(), host, network).status().stream())
        .toList();
  }

  public Optional<String> whyNoJournal(String network) {
    return new JournalFile(session.args(), observer.daemons().own(), network).whyNotWritable();
  }

  /** Refuses with {@code locked} if another run is seen to be at work. */
  public void refuseIfLocked() {
    new Lock(observer, runId, session::progress).refuseIfAlive();
  }

  /**
   * Takes the one step of this plan, and leaves the journal for the plan that follows. Returns
   * false in check mode, which only shows the step.
   */
  public boolean runFirst(Plan plan) {
    if (announce(plan)) {
      return false;
    }

    RunState state = RunState.of(plan, runId);
    try (StepRunner context = context(state)) {
      Execution execution =
          new Execution(session, context, state, new LocalExecutor(session, context, state));
      try {
        execution.executor().take(plan.steps().get(0));
      } catch (Failure e) {
        throw e.code() == LOCKED
            ? e
            : execution.leaveUnfinished(
                e.code() == RESTART_FAILED ? RESTART_FAILED : UNFINISHED, e.reason());
      }
    }
    return true;
  }

  private StepRunner context(RunState state) {
    return new StepRunner(
        session, observer, observer.waiter().patience(), state, "", Optional.empty());
  }

  /**
   * The changes that have been made so far, even after a failure. In check mode, those that would
   * be made.
   */
  public List<Change> done() {
    return done;
  }

  /**
   * Runs a plan that was made without a look at the journal. Unfinished work refuses it, in check
   * mode too.
   */
  public void runUnlessBusy(Plan plan, Optional<Unfinished> journal) {
    Obstacles obstacles = new Obstacles();
    journal.ifPresent(other -> obstacles.add(OTHER_WORK_UNFINISHED, other.advice()));
    plan.changes().stream()
        .map(PlannedChange::change)
        .filter(Change::takesLock)
        .forEach(change -> obstacles.refuseIfAny(change.summary()));
    run(plan);
  }

  /** Runs the plan, and returns false. In check mode it only shows the plan, and returns true. */
  public boolean run(Plan plan) {
    if (announce(plan)) {
      done.addAll(plan.aims());
      return true;
    }
    RunState state = RunState.of(plan, runId);
    try (StepRunner context = context(state)) {
      new Execution(session, context, state, new LocalExecutor(session, context, state)).advance();
      return session.isCheckMode();
    } finally {
      done.addAll(state.changesDone());
      if (!state.interruptions.entries.isEmpty()) {
        session.result().put("interruptions", state.interruptions.describe());
      }
      if (!state.notes.answered().isEmpty()) {
        session.result().put("answered", state.notes.answered());
      }
      if (!state.notes.nodes().isEmpty()) {
        session.result().put("nodes", List.copyOf(state.notes.nodes().values()));
      }
    }
  }

  /** Shows the plan. Returns true if nothing more is to happen, because this is check mode. */
  boolean announce(Plan plan) {
    show(plan);
    if (session.isCheckMode() && plan.changesAnything()) {
      session.result().changed();
      return true;
    }
    // A run that was killed after its last step leaves only its lock. A plan that takes no lock
    // would never clear that.
    if (sawBareLock
        && !session.isCheckMode()
        && plan.changes().stream().noneMatch(planned -> planned.change().takesLock())) {
      new Lock(observer, runId, session::progress).sweep();
    }
    return false;
  }

  /** Refuses a plan that could not be journalled, and shows one that can. */
  public void show(Plan plan) {
    for (PlannedChange planned : plan.changes()) {
      Obstacles obstacles = new Obstacles();
      Lock.checkFits(planned.change(), obstacles);
      planned
          .change()
          .keptOnNode()
          .filter(unused -> planned.host().isEmpty())
          .flatMap(this::whyNoJournal)
          .ifPresent(why -> obstacles.add(JOURNAL_UNUSABLE, why));
      obstacles.refuseIfAny(planned.change().summary());
    }
    plan.warnings().forEach(session.result()::warn);
    if (plan.changesAnything()) {
      plan.steps().forEach(step -> shown.add(step.describe()));
    }
    session.result().put("plan", shown);
    session.result().put("verdicts", plan.verdicts());
  }
}
