package swarmwright.plan;

import java.util.List;
import java.util.stream.Stream;

/** The changes of one run, in order, and the facts that they rely on. */
public record Plan(
    Fingerprint madeFor,
    List<PlannedChange> changes,
    List<String> warnings,
    List<Verdict> verdicts) {
  public Plan(Fingerprint madeFor, List<PlannedChange> changes, List<String> warnings) {
    this(madeFor, changes, warnings, List.of());
  }

  public Plan with(List<PlannedChange> others, List<String> moreWarnings) {
    return new Plan(
        madeFor,
        others,
        Stream.concat(warnings.stream(), moreWarnings.stream()).toList(),
        verdicts);
  }

  /** How many changes at the start of the plan continue unfinished work. */
  public int resumedChanges() {
    return (int) changes.stream().takeWhile(planned -> planned.resumes().isPresent()).count();
  }

  /** A plan of one change, with no fingerprint. */
  public static Plan of(Change change, List<Step> steps) {
    return new Plan(Fingerprint.NONE, List.of(PlannedChange.of(change, steps)), List.of());
  }

  /** What its changes are to reach, without those that only check. */
  public List<Change> aims() {
    return changes.stream()
        .map(PlannedChange::change)
        .filter(each -> !(each instanceof Change.Inert))
        .toList();
  }

  public List<Step> steps() {
    return changes.stream().flatMap(planned -> planned.steps().stream()).toList();
  }

  /** False if it is empty, or only checks. */
  public boolean changesAnything() {
    return changes.stream().anyMatch(planned -> planned.resumes().isPresent())
        || steps().stream().anyMatch(step -> step.kind().changes());
  }
}
