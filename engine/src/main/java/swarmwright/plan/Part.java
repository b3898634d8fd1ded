package swarmwright.plan;

import java.util.List;
import java.util.Optional;

/**
 * One change with its steps. It is finished or undone as a whole.
 *
 * @param host the inventory's name of the node whose steps it has; empty for the daemon at {@code
 *     docker_host}
 * @param resumes the unfinished change that it takes over, as the journal had it
 * @param isApart whether the node has been taken apart, so that an undo must rebuild it
 */
public record Part(
    Change change,
    List<Step> steps,
    String host,
    Optional<Change> resumes,
    boolean isApart,
    Terms terms) {
  public Part(
      Change change, List<Step> steps, String host, Optional<Change> resumes, boolean isApart) {
    this(change, steps, host, resumes, isApart, Terms.NONE);
  }

  public Part with(Terms known) {
    return new Part(change, steps, host, resumes, isApart, known);
  }

  public static Part of(Change change, List<Step> steps) {
    return new Part(change, steps, "", Optional.empty(), false);
  }

  public Part with(Change change, List<Step> steps) {
    return new Part(change, steps, host, resumes, isApart, terms);
  }

  public Part takenApart() {
    return new Part(change, steps, host, resumes, true, terms);
  }
}
