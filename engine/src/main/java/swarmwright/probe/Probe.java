package swarmwright.probe;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import swarmwright.swarm.Member;

/**
 * One node's part of a probe. It grows in three rounds: the node says who it is, it sends, and it
 * looks at what has arrived. Each round starts from every node's part of the one before.
 *
 * @param managers the IDs of those that it knows
 * @param swarm what a working manager knows of the others
 */
public record Probe(
    Member self,
    Set<String> managers,
    Optional<ProbeScope> swarm,
    Optional<Sent> sent,
    Optional<Received> received) {
  public Probe with(Sent sent) {
    return new Probe(self, managers, swarm, Optional.of(sent), received);
  }

  public Probe with(Received received) {
    return new Probe(self, managers, swarm, sent, Optional.of(received));
  }

  /** The roster of this node's swarm. The play may also have hosts of another, or of none. */
  public ProbeScope scope(List<Probe> all) {
    List<Member> surveyed = all.stream().map(Probe::self).toList();
    for (Probe other : all) {
      if (other.swarm.isPresent() && other.swarm.get().seenFrom().containsKey(self.id())) {
        return other.swarm.get().with(surveyed);
      }
    }
    List<Member> members = new ArrayList<>();
    for (Probe other : all) {
      if (!Collections.disjoint(managers, other.managers) && !other.self.address().isEmpty()) {
        members.add(other.self);
      }
    }
    return ProbeScope.withoutManager(members);
  }

  /** By the sender's address. */
  public static Map<String, Sent> sentBy(List<Probe> all) {
    Map<String, Sent> sent = new HashMap<>();
    all.forEach(probe -> probe.sent.ifPresent(own -> sent.put(probe.self.address(), own)));
    return sent;
  }

  /** What all the parts together show of this node's swarm. */
  public Paths paths(List<Probe> all) {
    Map<String, Received> received = new HashMap<>();
    all.forEach(probe -> probe.received.ifPresent(own -> received.put(probe.self.address(), own)));
    return new Paths(scope(all), sentBy(all), received);
  }
}
