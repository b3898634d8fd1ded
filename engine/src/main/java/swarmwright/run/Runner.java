package swarmwright.run;

import static swarmwright.protocol.ErrorCode.JOURNAL_UNUSABLE;
import static swarmwright.protocol.ErrorCode.LOCKED;
import static swarmwright.protocol.ErrorCode.OTHER_WORK_UNFINISHED;
import static swarmwright.protocol.ErrorCode.RESTART_FAILED;
import static swarmwright.protocol.ErrorCode.UNFINISHED;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import swarmwright.cluster.NetworkCopy;
import swarmwright.docker.Docker;
import swarmwright.docker.Network;
import swarmwright.observe.Observer;
import swarmwright.plan.Act.StartDaemon;
import swarmwright.plan.Change;
import swarmwright.plan.Fingerprint;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.NetworkRef;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Part;
import swarmwright.plan.Plan;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Replacement;
import swarmwright.plan.Step;
import swarmwright.plan.Unfinished;
import swarmwright.planner.MemberOptions;
import swarmwright.planner.NetworkSteps;
import swarmwright.protocol.Failure;

/** Where modules get unfinished work from, and hand their plans to. */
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

  /** It only tells runs apart, and a UUID would spend time on seeding a secure generator. */
  static String newRunId() {
    return Long.toHexString(new Random().nextLong())
        + Long.toHexString(ProcessHandle.current().pid());
  }

  public Observer observer() {
    return observer;
  }

  /** The work in a manager's journal. One look, with no second try. */
  public static Optional<Unfinished> unfinished(Docker manager) {
    return Lock.read(manager).flatMap(Journal::unfinished);
  }

  /** The work in the swarm's journal. Call this if there is a working manager. */
  public Optional<Unfinished> unfinished() {
    return noting(
        observer.waiter().read("the journal", () -> Lock.read(observer.daemons().manager())));
  }

  /**
   * One look through the daemon at {@code docker_host}, which fails unless that is a working
   * manager.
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

  private Optional<Unfinished> unfinishedOn(String host, String network) {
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

  public Optional<String> whyNoJournal(String network) {
    return new JournalFile(session.args(), observer.daemons().own(), network).whyNotWritable();
  }

  /** Refuses with {@code locked} if another run is seen to be at work. */
  public void refuseIfLocked() {
    new Lock(observer, runId, session::progress).refuseIfAlive();
  }

  /**
   * Starts a daemon that an unfinished rebuild has left down or locked. Returns false if it stays
   * so, as it does in check mode.
   */
  public boolean revive() {
    return revive(observer.daemons().own());
  }

  public boolean revive(String host) {
    Optional<Unfinished> journal = unfinishedOn(host, Network.GWBRIDGE);
    if (journal.isEmpty() || observer.at(host).isUp()) {
      return true;
    }
    Rebuild own =
        ((Rebuild) journal.get().change())
            .with(Optional.empty(), ((Rebuild) journal.get().change()).bridge());
    Part start =
        new Part(
            own,
            List.of(
                Step.onNode(
                    new StartDaemon(),
                    "Start the Docker daemon of " + own.hostname() + ", and finish its rebuild")),
            host,
            Optional.of(own),
            true);
    Plan plan =
        new Plan(
            Fingerprint.NONE,
            List.of(start),
            List.of(journal.get().account() + " The node may be drained."));
    if (announce(plan)) {
      return false;
    }
    // The journal stays, for the plan that finishes the rebuild.
    Progress progress = Progress.of(plan, runId);
    try (Worksite site = site(progress)) {
      Execution execution =
          new Execution(session, site, progress, new LoneCrew(session, site, progress));
      try {
        execution.crew().take(start.steps().get(0));
      } catch (Failure e) {
        throw e.code() == LOCKED
            ? e
            : execution.strand(
                e.code() == RESTART_FAILED ? RESTART_FAILED : UNFINISHED, e.reason());
      }
    }
    return true;
  }

  private Worksite site(Progress progress) {
    return new Worksite(
        session,
        observer,
        observer.waiter().patience(),
        progress,
        new Worksite.Briefing("", Optional.empty(), session.args().find(MemberOptions.JOIN_TOKEN)));
  }

  /** The steps that are left of a journalled change of a network. */
  Part rest(NetworkChange begun) {
    List<Replacement> aims = new ArrayList<>();
    Set<NetworkRef> existing = new HashSet<>();
    for (Replacement one : begun.networks()) {
      Optional<NetworkCopy> present = observer.read(one.network()).map(NetworkCopy::of);
      present.ifPresent(unused -> existing.add(one.network()));
      aims.add(one.with(one.swap().aimedAt(one.swap().to(), present), one.after()));
    }
    NetworkChange change = begun.with(aims);
    return new Part(
        change, NetworkSteps.of(change, existing::contains, true), "", Optional.of(begun), false);
  }

  /**
   * The changes that have been made so far, also after a failure, or that a forecast would make.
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
    plan.parts().stream()
        .map(Part::change)
        .filter(Change::takesLock)
        .forEach(change -> obstacles.refuseIfAny(change.summary()));
    run(plan);
  }

  /** Returns whether it was only a forecast, which says what would be done. */
  public boolean run(Plan plan) {
    if (announce(plan)) {
      done.addAll(plan.changes());
      return true;
    }
    Progress progress = Progress.of(plan, runId);
    try (Worksite site = site(progress)) {
      new Execution(session, site, progress, new LoneCrew(session, site, progress)).advance();
      return session.isCheckMode();
    } finally {
      done.addAll(progress.changesDone());
      if (!progress.interruptions.entries.isEmpty()) {
        session.result().put("interruptions", progress.interruptions.entries);
      }
      if (!progress.notes.answered().isEmpty()) {
        session.result().put("answered", progress.notes.answered());
      }
      if (!progress.notes.nodes().isEmpty()) {
        session.result().put("nodes", List.copyOf(progress.notes.nodes().values()));
      }
    }
  }

  /** Shows the plan, and returns whether that is all that is to happen. */
  boolean announce(Plan plan) {
    show(plan);
    if (session.isCheckMode() && plan.changesAnything()) {
      session.result().changed();
      return true;
    }
    // A run that was killed after its last step has left only its lock, which one that needs none
    // would not meet.
    if (sawBareLock
        && !session.isCheckMode()
        && plan.parts().stream().noneMatch(part -> part.change().takesLock())) {
      new Lock(observer, runId, session::progress).sweep();
    }
    return false;
  }

  /** Refuses a plan that could not be journalled, and shows one that can. */
  public void show(Plan plan) {
    for (Part part : plan.parts()) {
      Obstacles obstacles = new Obstacles();
      Lock.checkFits(part.change(), obstacles);
      part.change()
          .keptOnNode()
          .filter(unused -> part.host().isEmpty())
          .flatMap(this::whyNoJournal)
          .ifPresent(why -> obstacles.add(JOURNAL_UNUSABLE, why));
      obstacles.refuseIfAny(part.change().summary());
    }
    plan.warnings().forEach(session.result()::warn);
    if (plan.changesAnything()) {
      plan.steps().forEach(step -> shown.add(step.describe()));
    }
    session.result().put("plan", shown);
    session.result().put("verdicts", plan.verdicts());
  }
}
