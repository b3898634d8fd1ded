package swarmwright.run;

import static swarmwright.protocol.ErrorCode.DAEMON_CONFIG_REJECTED;
import static swarmwright.protocol.ErrorCode.DETOUR_UNUSABLE;
import static swarmwright.protocol.ErrorCode.INCOMPLETE;
import static swarmwright.protocol.ErrorCode.LOCKED;
import static swarmwright.protocol.ErrorCode.LOCK_LOST;
import static swarmwright.protocol.ErrorCode.RESTART_COMMAND_UNUSABLE;
import static swarmwright.protocol.ErrorCode.RESTART_FAILED;
import static swarmwright.protocol.ErrorCode.ROLLED_BACK;
import static swarmwright.protocol.ErrorCode.STALE_PLAN;
import static swarmwright.protocol.ErrorCode.UNFINISHED;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import swarmwright.cluster.ClusterState;
import swarmwright.cluster.NetworkCopy;
import swarmwright.docker.Docker;
import swarmwright.observe.Observer;
import swarmwright.plan.Act;
import swarmwright.plan.Act.DemoteNode;
import swarmwright.plan.Act.DrainNode;
import swarmwright.plan.Change;
import swarmwright.plan.Fingerprint;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Part;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Refusal;
import swarmwright.plan.SavedContainer;
import swarmwright.plan.Step;
import swarmwright.plan.Swap;
import swarmwright.planner.Review;
import swarmwright.planner.Undo;
import swarmwright.protocol.Code;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;

/**
 * Carries a plan out, a part at a time: lock, review, journal, and then each step. A part that
 * fails is undone, or else kept in the journal; either way the run ends there, and says how things
 * stand.
 */
record Execution(Session session, Worksite site, Progress progress, Crew crew) {
  private static final int LISTED_CHANGES = 6;

  /** Goes on until the plan ends, or comes to a part that the crew does not take up. */
  void advance() {
    while (progress.hasPart()) {
      try {
        if (!progress.hasBegun) {
          if (!crew.takesUp()) {
            return;
          }
          begin();
        }
        for (Optional<Step> step = progress.step(); step.isPresent(); step = progress.step()) {
          progress.interruptions.reach(progress.part(), progress.step, site.waiter().time().now());
          crew.take(step.get());
        }
      } catch (RuntimeException e) {
        recover(Failure.of(e));
        continue;
      }
      end();
    }
  }

  private void begin() {
    Part part = progress.part();
    if (!part.change().takesLock()) {
      if (!crew.keepsLock()) {
        site.lock.finish();
      }
    } else if (part.resumes().filter(Change::takesLock).isPresent()) {
      site.lock.takeOver(part.resumes().get());
    } else if (!site.lock.isHeld()) {
      site.lock.acquire(part.change());
    }
    if (Review.appliesTo(part)
        || (part.change().takesLock() && !progress.madeFor.facts().isEmpty())) {
      ClusterState cluster =
          Review.soleNode(part)
              .filter(unused -> progress.madeFor.facts().isEmpty())
              .map(site.observer()::clusterAround)
              .orElseGet(() -> site.observer().cluster(Observer.Depth.EVERYTHING));
      Obstacles obstacles = new Obstacles();
      List<String> lapsed = progress.madeFor.lapsedIn(cluster);
      obstacles.addIf(
          !lapsed.isEmpty(),
          STALE_PLAN,
          "Since the plan was made, " + Words.list(lapsed) + " changed. Run this again");
      progress.madeFor = Fingerprint.NONE;
      progress.set(Review.of(part, cluster, site.waiter().patience(), obstacles));
      obstacles.refuseIfAny(part.change().summary());
      obstacles.warnings().forEach(site::warn);
    }
    part.resumes().flatMap(unused -> site.begunAt()).ifPresent(progress.interruptions::resume);
    site.amend(site.change());
    progress.hasBegun = true;
  }

  private void end() {
    Change change = site.change();
    List<String> shortfalls = List.copyOf(progress.notes.shortfalls());
    if (progress.part().resumes().isPresent()) {
      session.result().changed();
    }
    try {
      site.dropFromNode();
      if (site.isUndoing() || !shortfalls.isEmpty() || progress.part + 1 == progress.parts.size()) {
        site.lock.finish();
      }
    } catch (Failure e) {
      throw e.code() == LOCK_LOST || e.code() == LOCKED
          ? e
          : strand(UNFINISHED, (progress.cause + " " + e.reason()).strip());
    }
    progress.interruptions.close(progress.part(), site.waiter().time().now());
    if (site.isUndoing()) {
      throw stop(
          progress.isRefused ? DETOUR_UNUSABLE : ROLLED_BACK,
          progress.cause
              + " "
              + (progress.isRefused
                  ? "The detour was taken down, and no service was touched."
                  : change.restored())
              + shortfalls.stream().map(each -> " But: " + each).collect(Collectors.joining()));
    }
    if (!shortfalls.isEmpty()) {
      Failure incomplete =
          stop(
              INCOMPLETE,
              "The work to "
                  + change.summary()
                  + " has ended"
                  + change
                      .replaces()
                      .flatMap(Swap::to)
                      .map(network -> " with " + network.brief())
                      .orElse("")
                  + ", but not all is well. "
                  + String.join(" ", shortfalls));
      progress.done.add(change);
      throw incomplete;
    }
    progress.done.add(change);
    progress.nextPart();
  }

  /** Returns if the run goes on: with the part's undo, or past a prune whose proof has lapsed. */
  private void recover(Failure cause) {
    if (cause.code() == LOCK_LOST) {
      throw cause;
    }
    if (cause.code() == LOCKED && progress.step == 0) {
      throw giveUp(cause);
    }
    if (cause instanceof Halt) {
      throw progress.hasBegun && site.change().needsJournal()
          ? strand(UNFINISHED, (progress.cause + " " + cause.reason()).strip())
          : giveUp(cause);
    }
    if (!progress.hasBegun) {
      throw progress.part().resumes().isPresent()
          ? strand(UNFINISHED, cause.reason())
          : giveUp(cause);
    }
    if (site.isUndoing()) {
      throw strand(
          UNFINISHED, progress.cause + " Putting things back failed too: " + cause.reason());
    }
    if (site.change() instanceof Change.Prune && cause instanceof Refusal) {
      progress.nextPart();
      if (!progress.hasPart()) {
        site.lock.finish();
      }
      return;
    }
    if (!canBeUndone()
        && cause.code() != DAEMON_CONFIG_REJECTED
        && cause.code() != RESTART_COMMAND_UNUSABLE) {
      throw site.change().needsJournal()
          ? strand(cause.code() == RESTART_FAILED ? RESTART_FAILED : UNFINISHED, cause.reason())
          : giveUp(cause);
    }
    turnBack(cause);
  }

  /**
   * A node that has been taken apart must be drained before it is put together either way. One that
   * has not can always go back in service.
   */
  private boolean canBeUndone() {
    boolean isApart = progress.part().isApart();
    return progress
        .step()
        .map(Step::act)
        .filter(
            act ->
                (act instanceof Act.NotUndone && (isApart || !(act instanceof Act.TakesApart)))
                    || (isApart && (act instanceof DrainNode || act instanceof DemoteNode)))
        .isEmpty();
  }

  private void turnBack(Failure cause) {
    Optional<Part> back;
    try {
      back = wayBack();
      back.ifPresent(
          part -> {
            session.progress(cause.reason() + " Putting things back.");
            session.result().changed();
            progress.turnBack(part, cause.reason());
            site.amend(part.change());
          });
    } catch (RuntimeException e) {
      throw strand(
          UNFINISHED,
          cause.reason() + " Putting things back failed too: " + Failure.of(e).reason());
    }
    if (back.isEmpty()) {
      throw giveUp(cause);
    }
  }

  private Optional<Part> wayBack() {
    Part part = progress.part();
    if (part.change() instanceof NetworkChange change) {
      if (change.first().network().inSwarm()) {
        return Undo.of(part, change, network -> site.observer().read(network).map(NetworkCopy::of));
      }
      List<NetworkCopy> held = crew.diagnosis().orElseThrow().node().networks();
      return Undo.of(
          part,
          change,
          network -> held.stream().filter(each -> network.is(each.spec())).findFirst());
    }
    if (part.change() instanceof Rebuild change) {
      return Optional.of(Undo.of(part, change, crew.diagnosis()));
    }
    return part.change() instanceof Change.Membership change
        ? Undo.of(part, change)
        : Optional.empty();
  }

  /**
   * Ends a run whose present part has left nothing to resume. Work that it took over stays in the
   * journal.
   */
  private Failure giveUp(Failure cause) {
    try {
      if (progress.part().resumes().isEmpty()) {
        if (progress.hasBegun && cause.code() != LOCKED) {
          site.dropFromNode();
        }
        site.lock.finish();
      }
    } catch (Failure e) {
      site.warn(
          "The journal could not be deleted, so the next run takes this work up. " + e.reason());
    }
    site.lock.release();
    return !progress.hasChanged()
        ? cause
        : stop(cause.code(), cause.reason().replace(" Nothing was changed.", ""));
  }

  /** Ends a run whose present part is neither finished nor undone. */
  Failure strand(Code code, String reason) {
    Change change = site.change();
    session.result().changed();
    site.lock.release();
    Optional<String> standing = standing();
    return new Failure(
        code,
        reason
            + before()
            + standing
                .filter(unused -> change.takesLock())
                .map(now -> now + unseen(change))
                .orElse(standing.orElse("") + (" " + change.stranded()).stripTrailing())
            + (change.needsJournal() ? " The journal is kept." : "")
            + " Remove the cause, then "
            + crew.remedy());
  }

  /** What the managers cannot show. */
  private String unseen(Change change) {
    List<String> containers =
        change instanceof Rebuild rebuild
            ? rebuild.bridge().map(Rebuild.Bridge::containerNames).orElse(List.of())
            : change instanceof NetworkChange network
                ? network.networks().stream()
                    .flatMap(one -> one.before().stream())
                    .map(SavedContainer::name)
                    .distinct()
                    .toList()
                : List.of();
    return (containers.isEmpty() ? "" : " Check " + Words.some("container", containers) + " too.")
        + (change.steering().isPresent() ? " Where the detour stands, it keeps serving." : "");
  }

  /** Ends a run that has nothing in its journal, and cannot know how far it had got. */
  Failure abandon(String reason) {
    site.lock.finish();
    return stop(UNFINISHED, reason);
  }

  private Failure stop(Code code, String message) {
    return new Failure(
        code,
        message
            + before()
            + standing().orElse("")
            + (progress.hasChangesAhead()
                ? " To go on, remove the cause and run this again."
                : ""));
  }

  private String before() {
    List<String> done = progress.changesDone().stream().map(Change::summary).toList();
    return done.isEmpty()
        ? ""
        : " Before that, this run did "
            + (done.size() <= LISTED_CHANGES
                ? Words.list(done)
                : done.size() + " changes, of which the last was to " + done.get(done.size() - 1))
            + ".";
  }

  /** One look, with no second try: the failure may be that no manager answers. */
  private Optional<String> standing() {
    if (!site.change().takesLock() && site.host().isEmpty()) {
      return Optional.empty();
    }
    try {
      Docker manager = site.manager();
      ClusterState cluster =
          Observer.cluster(manager, Observer.Depth.EVERYTHING, manager.nodes().list());
      return Optional.of(" " + new Standing(cluster, site.change()).describe());
    } catch (Failure silent) {
      return Optional.empty();
    }
  }
}
