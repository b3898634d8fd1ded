package swarmwright.plan;

import java.util.List;
import java.util.Optional;

/**
 * One change with its steps. It is finished or undone as a whole.
 *
 * @param host the inventory's name of the node whose steps it has; empty for the daemon at {@code
 *     docker_host}
 * @param resumes the unfinished change that it takes over, as the journal had it
 * @param isTakenApart whether the node has been taken apart, so that an undo must rebuild it
 */
public record PlannedChange(
    Change change,
    List<Step> steps,
    String host,
    Optional<Change> resumes,
    boolean isTakenApart,
    SafetyFacts safety) {
  public PlannedChange(
      Change change,
      List<Step> steps,
      String host,
      Optional<Change> resumes,
      boolean isTakenApart) {
    this(change, steps, host, resumes, isTakenApart, SafetyFacts.NONE);
  }

  public PlannedChange with(SafetyFacts known) {
    return new PlannedChange(change, steps, host, resumes, isTakenApart, known);
  }

  public static PlannedChange of(Change change, List<Step> steps) {
    return new PlannedChange(change, steps, "", Optional.empty(), false);
  }

  public PlannedChange with(Change change, List<Step> steps) {
    return new PlannedChange(change, steps, host, resumes, isTakenApart, safety);
  }

  public PlannedChange takenApart() {
    return new PlannedChange(change, steps, host, resumes, true, safety);
  }
}
