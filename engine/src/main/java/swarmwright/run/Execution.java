package swarmwright.run;

import static swarmwright.protocol.ErrorCode.INCOMPLETE;
import static swarmwright.protocol.ErrorCode.LOCKED;
import static swarmwright.protocol.ErrorCode.LOCK_LOST;
import static swarmwright.protocol.ErrorCode.RESTART_FAILED;
import static swarmwright.protocol.ErrorCode.ROLLED_BACK;
import static swarmwright.protocol.ErrorCode.STALE_PLAN;
import static swarmwright.protocol.ErrorCode.UNFINISHED;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import swarmwright.docker.Docker;
import swarmwright.observe.Observer;
import swarmwright.plan.Change;
import swarmwright.plan.ChangeType;
import swarmwright.plan.Fingerprint;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Obstacles;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Refusal;
import swarmwright.plan.Step;
import swarmwright.plan.Unfinished;
import swarmwright.protocol.Code;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;
import swarmwright.swarm.ClusterState;

/**
 * Carries out a plan, one change at a time: it takes the lock, runs the guards again, writes the
 * journal and takes the steps.
 *
 * <p>A change that fails is undone or, if that is not possible, kept in the journal. Either way the
 * run ends there, with a message that says how the swarm stands.
 */
record Execution(Session session, StepRunner context, RunState state, StepExecutor executor) {
  private static final int LISTED_CHANGES = 6;

  /**
   * Continues until the plan ends, or until the executor leaves the next change to another manager.
   */
  void advance() {
    while (state.hasChangeLeft()) {
      try {
        if (!state.hasBegun) {
          if (!executor.takesUp()) {
            return;
          }
          begin();
        }
        for (Optional<Step> step = state.step(); step.isPresent(); step = state.step()) {
          state.interruptions.reach(state.current(), state.step, context.waiter().time().now());
          if (!executor.take(step.get())) {
            return;
          }
        }
      } catch (RuntimeException e) {
        recover(Failure.of(e));
        continue;
      }
      Change ended = context.change();
      end();
      if (ended instanceof Change.Batch batch) {
        takeTogether(batch);
      }
    }
  }

  private void takeTogether(Change.Batch batch) {
    try {
      executor.takeTogether(batch.size());
    } catch (Failure e) {
      throw e.code() == LOCK_LOST ? e : abandon(e.code(), withoutAllClear(e));
    }
    if (!state.hasChangeLeft()) {
      context.releaseLock();
    }
  }

  private void begin() {
    PlannedChange planned = state.current();
    if (!planned.change().takesLock()) {
      if (!executor.keepsLock()) {
        context.releaseLock();
      }
    } else if (planned.resumes().filter(Change::takesLock).isPresent()) {
      context.lock.takeOver(planned.resumes().get());
    } else if (!context.lock.isHeld()) {
      context.lock.acquire(planned.change());
    }
    if (planned.change().takesLock()) {
      review(planned);
    }
    planned.resumes().flatMap(unused -> context.begunAt()).ifPresent(state.interruptions::resume);
    if (state.isInBatch()) {
      state.set(context.type().withinBatch(state.current(), state.batch, context.observer()));
      context.lock.share(context.change());
    }
    context.amend(context.change());
    state.hasBegun = true;
  }

  /**
   * Runs the guards again, since minutes may have passed since the plan was made. Resumed work
   * keeps the values in its journal.
   */
  private void review(PlannedChange planned) {
    Obstacles obstacles = new Obstacles();
    if (!state.madeFor.facts().isEmpty()) {
      List<String> lapsed =
          state.madeFor.lapsedIn(context.observer().cluster(Observer.Depth.NETWORKS_AND_NODES));
      obstacles.addIf(
          !lapsed.isEmpty(),
          STALE_PLAN,
          "Since the plan was made, " + Words.list(lapsed) + " changed. Run this again");
      state.madeFor = Fingerprint.NONE;
    }
    if (planned.resumes().isEmpty() && planned.change().needsJournal()) {
      state.set(
          context
              .type()
              .review(planned, context.observer(), context.waiter().patience(), obstacles));
    }
    obstacles.refuseIfAny(planned.change().summary());
    obstacles.warnings().forEach(context::warn);
  }

  private void end() {
    Change change = context.change();
    List<String> shortfalls = List.copyOf(state.notes.shortfalls());
    if (state.current().resumes().isPresent()) {
      session.result().changed();
    }
    try {
      context.dropFromNode();
      context.lock.drop(change);
      if (context.isUndoing()
          || !shortfalls.isEmpty()
          || state.position + 1 == state.changes.size()) {
        context.releaseLock();
      }
    } catch (Failure e) {
      throw e.code() == LOCK_LOST || e.code() == LOCKED
          ? e
          : leaveUnfinished(UNFINISHED, (state.cause + " " + e.reason()).strip());
    }
    state.interruptions.close(state.current(), context.waiter().time().now());
    if (context.isUndoing()) {
      Failure undone =
          state
              .failedPreparation
              .map(step -> step.refusal(state.cause))
              .orElseGet(() -> new Failure(ROLLED_BACK, state.cause + " " + change.restored()));
      throw stop(
          undone.code(),
          undone.reason()
              + shortfalls.stream().map(each -> " But: " + each).collect(Collectors.joining()));
    }
    if (!shortfalls.isEmpty()) {
      String network =
          change
              .replaces()
              .flatMap(NetworkTransition::to)
              .map(to -> " with " + to.brief())
              .orElse("");
      String ended = "The work to " + change.summary() + " has ended" + network;
      Failure incomplete =
          stop(INCOMPLETE, ended + ", but not all is well. " + String.join(" ", shortfalls));
      state.done.add(change);
      throw incomplete;
    }
    state.done.add(change);
    state.nextChange();
  }

  /**
   * Handles a failure. It returns only if the run continues, with an undo or past an optional
   * change that was refused.
   */
  private void recover(Failure cause) {
    if (cause.code() == LOCK_LOST) {
      throw cause;
    }
    if (cause.code() == LOCKED && state.step == 0) {
      throw giveUp(cause);
    }
    if (cause instanceof Halt) {
      throw state.hasBegun && context.change().needsJournal()
          ? leaveUnfinished(UNFINISHED, (state.cause + " " + cause.reason()).strip())
          : giveUp(cause);
    }
    if (!state.hasBegun) {
      throw state.current().resumes().isPresent()
          ? leaveUnfinished(UNFINISHED, cause.reason())
          : giveUp(cause);
    }
    if (context.isUndoing()) {
      throw leaveUnfinished(
          UNFINISHED, state.cause + " Putting things back failed too: " + cause.reason());
    }
    if (context.change().isOptional() && cause instanceof Refusal) {
      state.nextChange();
      if (!state.hasChangeLeft()) {
        context.releaseLock();
      }
      return;
    }
    if (state
        .step()
        .filter(step -> !step.kind().canBeUndone(state.current().isTakenApart(), cause.code()))
        .isPresent()) {
      throw context.change().needsJournal()
          ? leaveUnfinished(
              cause.code() == RESTART_FAILED ? RESTART_FAILED : UNFINISHED, cause.reason())
          : giveUp(cause);
    }
    turnBack(cause);
  }

  private void turnBack(Failure cause) {
    Optional<PlannedChange> back;
    try {
      back = planUndo();
      back.ifPresent(
          planned -> {
            session.progress(cause.reason() + " Putting things back.");
            session.result().changed();
            state.turnBack(planned, cause.reason());
            context.amend(planned.change());
          });
    } catch (RuntimeException e) {
      throw leaveUnfinished(
          UNFINISHED,
          cause.reason() + " Putting things back failed too: " + Failure.of(e).reason());
    }
    if (back.isEmpty()) {
      throw giveUp(cause);
    }
  }

  private Optional<PlannedChange> planUndo() {
    PlannedChange planned = state.current();
    ChangeType type = context.type();
    return type.undo(
        planned,
        context.observer(),
        type.needsDiagnosis(planned) ? Optional.of(executor.diagnosis()) : Optional.empty());
  }

  /**
   * Ends a run whose current change has left nothing to resume. Work that the run took over stays
   * in the journal.
   */
  private Failure giveUp(Failure cause) {
    try {
      if (state.current().resumes().isEmpty()) {
        if (state.hasBegun && cause.code() != LOCKED) {
          context.dropFromNode();
        }
        context.lock.drop(context.change());
        context.releaseLock();
      }
    } catch (Failure e) {
      context.warn(
          "The journal could not be deleted, so the next run takes this work up. " + e.reason());
    }
    context.leaveJournal();
    return state.hasChanged() ? stop(cause.code(), withoutAllClear(cause)) : cause;
  }

  /**
   * A refusal says that nothing was changed, which is not true of a run that has made other
   * changes.
   */
  private static String withoutAllClear(Failure cause) {
    return cause.reason().replace(" Nothing was changed.", "");
  }

  /** Ends a run whose current change is neither finished nor undone. */
  Failure leaveUnfinished(Code code, String reason) {
    Change change = context.change();
    session.result().changed();
    context.leaveJournal();
    Optional<String> status = status();
    return new Failure(
        code,
        reason
            + changesBefore()
            + status
                .filter(unused -> change.takesLock())
                .map(now -> now + change.unseen())
                .orElse(status.orElse("") + (" " + change.stranded()).stripTrailing())
            + (change.needsJournal() ? " The journal is kept." : "")
            + " Remove the cause, then "
            + executor.remedy()
            + (change.needsJournal() ? " " + Unfinished.WAYS_ON : ""));
  }

  /** Ends a run whose current change has nothing in the journal. */
  Failure abandon(Code code, String reason) {
    context.releaseLock();
    return stop(code, reason);
  }

  private Failure stop(Code code, String message) {
    return new Failure(
        code,
        message
            + changesBefore()
            + status().orElse("")
            + (state.hasChangesAhead() ? " To go on, remove the cause and run this again." : ""));
  }

  private String changesBefore() {
    List<String> done = state.changesDone().stream().map(Change::summary).toList();
    return done.isEmpty()
        ? ""
        : " Before that, this run did "
            + (done.size() <= LISTED_CHANGES
                ? Words.list(done)
                : done.size() + " changes, of which the last was to " + done.get(done.size() - 1))
            + ".";
  }

  /**
   * Reads how the swarm stands. It does not retry, because the failure may be that no manager
   * answers.
   */
  private Optional<String> status() {
    if (state.isInBatch() || (!context.change().takesLock() && context.host().isEmpty())) {
      return Optional.empty();
    }
    try {
      Docker manager = context.manager();
      ClusterState cluster =
          Observer.cluster(manager, Observer.Depth.EVERYTHING, manager.nodes().list());
      return Optional.of(" " + new SwarmStatus(cluster, List.of(context.change())).describe());
    } catch (Failure silent) {
      return Optional.empty();
    }
  }
}
