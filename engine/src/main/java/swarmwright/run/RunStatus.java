package swarmwright.run;

import java.util.Optional;
import swarmwright.plan.Change;

/**
 * What a journal and its lock show of a run.
 *
 * @param step as of the last heartbeat; empty if none was recorded
 * @param change empty if the run has nothing to put back
 */
public record RunStatus(
    String summary,
    String startedBy,
    String startedAt,
    boolean isAlive,
    String step,
    Optional<Change> change) {

  static RunStatus of(Journal journal, boolean isAlive, String step) {
    return new RunStatus(
        journal.summary(),
        journal.startedBy(),
        journal.startedAt(),
        isAlive,
        step,
        journal.change());
  }
}
