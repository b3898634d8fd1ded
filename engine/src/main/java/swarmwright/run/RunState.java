package swarmwright.run;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.plan.Change;
import swarmwright.plan.Fingerprint;
import swarmwright.plan.Notes;
import swarmwright.plan.Plan;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Step;
import swarmwright.plan.StepKind;

/**
 * How far a plan has got. It stays with the process that leads the run, and is never stored: after
 * a kill, the next run plans from the journal.
 */
final class RunState {
  String runId = "";
  Fingerprint madeFor = Fingerprint.NONE;
  List<PlannedChange> changes = new ArrayList<>();
  int position;
  int step;

  /**
   * In a batch, the IDs of all its nodes. Each change of a batch has a state of its own, which ends
   * with that change.
   */
  Set<String> batch = Set.of();

  private int end = Integer.MAX_VALUE;

  /** Whether the current change has passed its review and is in the journal. */
  boolean hasBegun;

  /** Whether the present change is being made or undone. */
  enum Direction {
    FORWARD,
    BACK
  }

  Direction direction = Direction.FORWARD;

  /** The words of the failure that is being undone. */
  String cause = "";

  /** The step that failed, if all up to it only prepared the change. */
  transient Optional<StepKind.Preparation> failedPreparation = Optional.empty();

  final List<Change> done = new ArrayList<>();
  Notes notes = Notes.none();
  final Interruptions interruptions = new Interruptions();

  /** The warnings of the nodes of a play. */
  NodeMessages warnings = new NodeMessages();

  static RunState of(Plan plan, String runId) {
    RunState state = new RunState();
    state.runId = runId;
    state.madeFor = plan.madeFor();
    state.changes.addAll(plan.changes());
    return state;
  }

  /** The state on a node of a play, which knows only its own steps. */
  static RunState of(PlannedChange planned, boolean isUndoing, Notes notes) {
    RunState state = new RunState();
    state.changes.add(planned);
    state.direction = isUndoing ? Direction.BACK : Direction.FORWARD;
    state.notes = notes;
    return state;
  }

  /** The state of the change at {@code index} in a batch of these nodes. */
  RunState inBatch(int index, Set<String> nodeIds) {
    RunState own = new RunState();
    own.changes = changes;
    own.warnings = warnings;
    own.madeFor = madeFor;
    own.notes = notes.forAnotherChange();
    own.batch = nodeIds;
    own.position = index;
    own.end = index + 1;
    madeFor = Fingerprint.NONE;
    return own;
  }

  boolean isInBatch() {
    return !batch.isEmpty();
  }

  /** Takes over what a change of a batch has done and seen. */
  void addAll(RunState ended) {
    done.addAll(ended.done);
    interruptions.entries.addAll(ended.interruptions.entries);
    ended.notes.shortfalls().clear();
    notes.addAll(ended.notes);
  }

  boolean hasChanged() {
    return !changesDone().isEmpty();
  }

  List<Change> changesDone() {
    return done.stream().filter(each -> !(each instanceof Change.Inert)).toList();
  }

  boolean hasChangesAhead() {
    return !isInBatch()
        && changes.stream()
            .skip(position)
            .anyMatch(each -> !(each.change() instanceof Change.Inert));
  }

  /**
   * Whether the changes from the current one to that at {@code index} only check, so that they can
   * be repeated.
   */
  boolean onlyChecksUpTo(int index) {
    return changes.subList(position, index + 1).stream()
        .allMatch(each -> each.change() instanceof Change.Inert);
  }

  /** Counts the changes before {@code index} as done. */
  void skipTo(int index) {
    while (position < index) {
      done.add(current().change());
      nextChange();
    }
  }

  boolean hasChangeLeft() {
    return position < Math.min(end, changes.size());
  }

  PlannedChange current() {
    return changes.get(position);
  }

  void set(PlannedChange changed) {
    changes.set(position, changed);
  }

  Optional<Step> step() {
    return current().steps().stream().skip(step).findFirst();
  }

  void nextChange() {
    position++;
    step = 0;
    hasBegun = false;
    notes.ofChange().clear();
  }

  void turnBack(PlannedChange back, String why) {
    boolean hasOnlyPrepared =
        current().resumes().isEmpty()
            && current().steps().stream()
                .limit(step + 1L)
                .allMatch(
                    each ->
                        each.kind() instanceof StepKind.Preparation && each.interrupts().isEmpty());
    failedPreparation =
        step()
            .filter(unused -> hasOnlyPrepared)
            .map(failed -> (StepKind.Preparation) failed.kind());
    direction = Direction.BACK;
    set(back);
    step = 0;
    cause = why;
    interruptions.prolong();
    notes.shortfalls().clear();
    notes.ofChange().clear();
  }

  /** Such as "[3/9] Drain n2". An undo counts only its own steps. */
  String line() {
    return lineAhead(0);
  }

  String lineAhead(int steps) {
    boolean isForward = direction == Direction.FORWARD;
    List<PlannedChange> counted = isForward ? changes : List.of(current());
    return "["
        + (counted.stream()
                .limit(isForward ? position : 0)
                .mapToInt(each -> each.steps().size())
                .sum()
            + step
            + steps
            + 1)
        + "/"
        + counted.stream().mapToInt(each -> each.steps().size()).sum()
        + "] "
        + current().steps().get(step + steps).description();
  }
}
