package swarmwright.plan;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A change that a run began and did not end.
 *
 * @param account a sentence that says who began it and when
 * @param others the changes of other nodes that were under way in the same batch
 */
public record Unfinished(Change change, String account, List<Change> others) {
  public static final String WAYS_ON =
      "The playbook swarmwright.docker.status shows how things stand, and swarmwright.docker.abort"
          + " puts unfinished work back.";

  public String advice() {
    return account + " If it no longer runs: " + change.remedy() + " " + WAYS_ON;
  }

  public List<Change> changes() {
    return Stream.concat(Stream.of(change), others.stream()).toList();
  }

  /** The same work, with this node's change first if it has one. */
  public Unfinished about(String nodeId) {
    Change own =
        changes().stream()
            .filter(each -> each.nodeIds().contains(nodeId))
            .findFirst()
            .orElse(change);
    return new Unfinished(
        own, account, changes().stream().filter(each -> !each.equals(own)).toList());
  }

  /** Empty if nothing else was under way. */
  public Optional<Unfinished> without(List<? extends Change> givenUp) {
    List<Change> rest = changes().stream().filter(each -> !givenUp.contains(each)).toList();
    return rest.stream()
        .findFirst()
        .map(first -> new Unfinished(first, account, rest.subList(1, rest.size())));
  }
}
