package swarmwright.run;

import java.util.Collections;
import java.util.List;
import swarmwright.plan.Change;

/**
 * What a journal and its lock show of a run.
 *
 * @param step as of the last heartbeat; empty if none was recorded
 * @param changes several for a batch, and none if the run has nothing to put back
 */
public record RunStatus(
    String summary,
    String startedBy,
    String startedAt,
    boolean isAlive,
    String step,
    List<Change> changes) {

  static RunStatus of(Journal journal, boolean isAlive, String step) {
    return new RunStatus(
        journal.summary(),
        journal.startedBy(),
        journal.startedAt(),
        isAlive,
        step,
        journal.changes());
  }

  /** Whether this is the swarm's journal of the work that a node's own journal has too. */
  public boolean covers(RunStatus onNode) {
    return !Collections.disjoint(nodeIds(), onNode.nodeIds());
  }

  private List<String> nodeIds() {
    return changes.stream().flatMap(change -> change.nodeIds().stream()).toList();
  }
}
