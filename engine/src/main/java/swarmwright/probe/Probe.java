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
 * One node's results in a probe of three rounds: the node identifies itself, sends packets, and
 * checks which have arrived. Each round takes all nodes' results from the round before.
 *
 * @param managers the IDs of the managers that the node knows
 * @param swarm the swarm's nodes, if this node is a working manager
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

  /** The scope for this node's swarm. It leaves out the play's hosts that are not in that swarm. */
  public ProbeScope scope(List<Probe> probes) {
    List<Member> surveyed = probes.stream().map(Probe::self).toList();
    for (Probe other : probes) {
      if (other.swarm.isPresent() && other.swarm.get().seenFrom().containsKey(self.id())) {
        return other.swarm.get().with(surveyed);
      }
    }
    List<Member> members = new ArrayList<>();
    for (Probe other : probes) {
      if (!Collections.disjoint(managers, other.managers) && !other.self.address().isEmpty()) {
        members.add(other.self);
      }
    }
    return ProbeScope.withoutManager(members);
  }

  /** By the sender's address. */
  public static Map<String, Sent> sentBy(List<Probe> probes) {
    Map<String, Sent> sent = new HashMap<>();
    probes.forEach(probe -> probe.sent.ifPresent(result -> sent.put(probe.self.address(), result)));
    return sent;
  }

  /** Combines all nodes' results for this node's swarm. */
  public Paths paths(List<Probe> probes) {
    Map<String, Received> received = new HashMap<>();
    probes.forEach(
        probe -> probe.received.ifPresent(result -> received.put(probe.self.address(), result)));
    return new Paths(scope(probes), sentBy(probes), received);
  }
}
