package swarmwright.action;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    worked.addAll(others.worked);
  }

  PathNotes forNode(String address, List<String> neighbours) {
    PathNotes own = none();
    for (String neighbour : neighbours) {
      Optional.ofNullable(sent.get(neighbour)).ifPresent(theirs -> own.sent.put(neighbour, theirs));
    }
    worked.stream().filter(hop -> hop.from().equals(address)).forEach(own.worked::add);
    return own;
  }

  void dropWhatIsIn(PathNotes given) {
    sent.keySet().removeAll(given.sent.keySet());
    worked.removeAll(given.worked);
  }
}
