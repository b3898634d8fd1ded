package swarmwright.run;

import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import swarmwright.action.Actions;
import swarmwright.action.Notes;
import swarmwright.action.Site;
import swarmwright.cluster.Diagnosis;
import swarmwright.cluster.NodeState;
import swarmwright.docker.DaemonFile;
import swarmwright.observe.Observer;
import swarmwright.plan.Act;
import swarmwright.plan.Act.DemoteNode;
import swarmwright.plan.Change;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Step;
import swarmwright.protocol.Args;
import swarmwright.wait.Waiter;
import swarmwright.wire.Wire;

/**
 * Takes the steps of a run on one host: guard, journal, act. It is what a step sees of the runner.
 */
final class Worksite implements Site, AutoCloseable {
  /**
   * What a host knows from the one that handed the run over.
   *
   * @param ingressId the cluster's ingress network, or "none"
   */
  record Briefing(String host, Optional<String> ingressId, Optional<String> joinToken) {}

  final Lock lock;
  private final Session session;
  private final Progress progress;
  private final Briefing briefing;
  private final Observer observer;
  private final Waiter forNetworks;
  private @Nullable JournalFile file;

  Worksite(
      Session session,
      Observer observer,
      Duration networkPatience,
      Progress progress,
      Briefing briefing) {
    this.session = session;
    this.progress = progress;
    this.briefing = briefing;
    this.lock = new Lock(observer, progress.runId, session::progress);
    this.observer =
        new Observer(
            observer.daemons().through(lock::guard), observer.waiter().pulsing(lock::renew));
    this.forNetworks = session.observer(Optional.empty(), networkPatience).waiter();
  }

  void perform(Step step) {
    Obstacles obstacles = new Obstacles();
    Actions.guard(step.act(), this, progress.part().isApart(), obstacles);
    obstacles.refuseIfAny(
        step.description().substring(0, 1).toLowerCase(Locale.ROOT)
            + step.description().substring(1));
    if (step.location() == Step.Location.NODE) {
      keepOnNode();
    }
    if (step.act() instanceof Act.TakesApart) {
      progress.set(progress.part().takenApart());
    }
    // A manager that demotes itself could not give the lock back afterwards.
    if (step.act() instanceof DemoteNode demotion
        && demotion.nodeId().equals(waiter().read("the manager's ID", manager()::info).nodeId())) {
      lock.finish();
    }
    Actions.perform(step.act(), this);
    if (step.act().changes()) {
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
    boolean isOwn = host().isEmpty() || host().equals(progress.part().host());
    return (change().takesLock()
            ? lock.journal()
            : findFile().filter(unused -> isOwn).flatMap(JournalFile::read))
        .flatMap(Journal::begunAt);
  }

  void keepOnNode() {
    file()
        .ifPresent(
            own ->
                own.keep(
                    change(),
                    () ->
                        Journal.of(
                            change(),
                            Lock.holderName(
                                waiter().read("the node's name", node()::info).hostname()),
                            waiter().time().now())));
  }

  /** Another host of a play drops its own. */
  void dropFromNode() {
    String owner = progress.part().host();
    if (owner.isEmpty() || host().isEmpty() || owner.equals(host())) {
      file().ifPresent(JournalFile::delete);
    }
    file = null;
  }

  /** Whether an undo depends on how the part's node stands. */
  boolean needsDiagnosis() {
    return change() instanceof NetworkChange change
        ? !change.first().network().inSwarm()
        : progress.part().isApart() && change() instanceof Rebuild;
  }

  Optional<Diagnosis> diagnosis() {
    if (!needsDiagnosis()) {
      return Optional.empty();
    }
    NodeState node = waiter().read("the node's state", observer()::own);
    return Optional.of(
        new Diagnosis(node, change() instanceof Rebuild ? ingressId() : Optional.empty()));
  }

  @Override
  public Observer observer() {
    if (!progress.hasPart()) {
      return observer;
    }
    // Outside a play, a part's host is one of the daemons in "nodes".
    String owner = host().isEmpty() ? progress.part().host() : "";
    Observer own = owner.isEmpty() ? observer : observer.at(owner);
    return change() instanceof NetworkChange
        ? new Observer(own.daemons(), forNetworks, own.isAtHome())
        : own;
  }

  @Override
  public Access access() {
    Args args = session.args();
    String hostname = change() instanceof Rebuild rebuild ? rebuild.hostname() : "";
    return new Access(
        RunOptions.restartCommand(args, hostname),
        args.find(RunOptions.UNLOCK_KEY),
        briefing.joinToken(),
        new DaemonFile(RunOptions.daemonConfig(args, hostname)));
  }

  @Override
  public Change change() {
    return progress.part().change();
  }

  @Override
  public void amend(Change change) {
    // A lock that is only kept through this change must not offer it to the next run.
    lock.amend(
        change.takesLock() ? change : new Change.Checkup(change.summary()),
        !progress.hasBegun && progress.part().resumes().isEmpty());
    progress.set(progress.part().with(change, progress.part().steps()));
    if (file != null) {
      keepOnNode();
    }
  }

  @Override
  public boolean isUndoing() {
    return !progress.cause.isEmpty();
  }

  @Override
  public Notes notes() {
    return progress.notes;
  }

  @Override
  public Optional<Wire> wire() {
    return session.wire();
  }

  @Override
  public void warn(String warning) {
    session.result().warn(warning);
  }

  @Override
  public String host() {
    return briefing.host();
  }

  @Override
  public Optional<String> ingressId() {
    return observer().ingressId(briefing.ingressId());
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }
}
