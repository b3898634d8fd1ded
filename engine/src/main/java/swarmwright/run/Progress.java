package swarmwright.run;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import swarmwright.action.Notes;
import swarmwright.plan.Act;
import swarmwright.plan.Change;
import swarmwright.plan.Fingerprint;
import swarmwright.plan.Part;
import swarmwright.plan.Plan;
import swarmwright.plan.Step;

/**
 * How far a plan has got. It stays with the process that leads the run, and is never stored: after
 * a kill, the next run plans from the journal.
 */
final class Progress {
  String runId = "";
  Fingerprint madeFor = Fingerprint.NONE;
  final List<Part> parts = new ArrayList<>();
  int part;
  int step;

  /** Whether the present part has passed its review and is in the journal. */
  boolean hasBegun;

  /** Why the present part is being undone; empty while it is not. */
  String cause = "";

  /** Whether that is a detour that could not be built, before any service was touched. */
  boolean isRefused;

  final List<Change> done = new ArrayList<>();
  Notes notes = Notes.none();
  final Interruptions interruptions = new Interruptions();

  /** Those of the nodes of a play. */
  final Remarks warnings = new Remarks();

  static Progress of(Plan plan, String runId) {
    Progress progress = new Progress();
    progress.runId = runId;
    progress.madeFor = plan.madeFor();
    progress.parts.addAll(plan.parts());
    return progress;
  }

  /** Of a node that knows only its own steps. */
  static Progress of(Part part, boolean isUndoing, Notes notes) {
    Progress progress = new Progress();
    progress.parts.add(part);
    progress.cause = isUndoing ? "The leader knows why." : "";
    progress.notes = notes;
    return progress;
  }

  boolean hasChanged() {
    return !changesDone().isEmpty();
  }

  List<Change> changesDone() {
    return done.stream().filter(each -> !(each instanceof Change.Checkup)).toList();
  }

  boolean hasChangesAhead() {
    return parts.stream().skip(part).anyMatch(each -> !(each.change() instanceof Change.Checkup));
  }

  /** Whether the parts from the present one to that at {@code index} can simply be taken again. */
  boolean onlyChecksUpTo(int index) {
    return parts.subList(part, index + 1).stream()
        .allMatch(each -> each.change() instanceof Change.Checkup);
  }

  /** Counts the parts before {@code index} as done. */
  void skipTo(int index) {
    while (part < index) {
      done.add(part().change());
      nextPart();
    }
  }

  boolean hasPart() {
    return part < parts.size();
  }

  Part part() {
    return parts.get(part);
  }

  void set(Part changed) {
    parts.set(part, changed);
  }

  Optional<Step> step() {
    return part().steps().stream().skip(step).findFirst();
  }

  void nextPart() {
    part++;
    step = 0;
    hasBegun = false;
    notes.reports().clear();
  }

  void turnBack(Part back, String why) {
    isRefused =
        part().resumes().isEmpty()
            && step().isPresent()
            && part().steps().subList(0, step + 1).stream()
                .allMatch(
                    each -> each.act() instanceof Act.BuildsDetour && each.interrupts().isEmpty());
    set(back);
    step = 0;
    cause = why;
    interruptions.prolong();
    notes.shortfalls().clear();
    notes.connected().clear();
    notes.reports().clear();
  }

  /** Such as "[3/9] Drain n2". An undo counts only its own steps. */
  String line() {
    return lineAhead(0);
  }

  String lineAhead(int steps) {
    List<Part> counted = cause.isEmpty() ? parts : List.of(part());
    return "["
        + (counted.stream()
                .limit(cause.isEmpty() ? part : 0)
                .mapToInt(each -> each.steps().size())
                .sum()
            + step
            + steps
            + 1)
        + "/"
        + counted.stream().mapToInt(each -> each.steps().size()).sum()
        + "] "
        + part().steps().get(step + steps).description();
  }
}
