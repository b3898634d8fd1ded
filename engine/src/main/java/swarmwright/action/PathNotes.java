package swarmwright.action;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import swarmwright.path.Hop;
import swarmwright.path.Received;
import swarmwright.path.Sent;

/**
 * A run's probe so far. Both maps go by a node's address.
 *
 * @param worked the hops that passed the probe before the change
 */
public record PathNotes(Map<String, Sent> sent, Map<String, Received> received, Set<Hop> worked) {
  static PathNotes none() {
    return new PathNotes(new TreeMap<>(), new TreeMap<>(), new HashSet<>());
  }

  void addAll(PathNotes others) {
    sent.putAll(others.sent);
    received.putAll(others.received);
  }

  /** Leaves what a node is to reply, so that the replies of a large swarm stay small. */
  public void dropWhatIsIn(PathNotes given) {
    sent.keySet().removeAll(given.sent.keySet());
    received.keySet().removeAll(given.received.keySet());
    worked.clear();
  }

  public PathNotes copy() {
    return new PathNotes(Map.copyOf(sent), Map.copyOf(received), Set.copyOf(worked));
  }
}
