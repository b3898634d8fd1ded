package swarmwright.plan;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What holds for every change of a run.
 *
 * @param managers the IDs of the managers that can take steps
 * @param unread the hosts of a play that could not be surveyed, with the reason; empty if the run
 *     is about named networks alone
 * @param patience how long a wait may go without progress
 */
public record RunScope(
    Set<String> managers, Optional<Map<String, String>> unread, Duration patience) {
  /** Such a run knows every network, and so can replace several at once. */
  public boolean isOfWholeSwarm() {
    return unread.isPresent();
  }
}
