package swarmwright.plan;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import swarmwright.swarm.ClusterState;

/**
 * The facts that a plan relies on and that no guard checks again: the swarm's members, and the IDs
 * of the networks that the plan replaces.
 */
public record Fingerprint(Map<String, String> facts) {
  public static final Fingerprint NONE = new Fingerprint(Map.of());
  private static final String MEMBERS = "the swarm's members";

  public static Fingerprint of(ClusterState cluster, List<Change> changes) {
    Map<String, String> facts = new TreeMap<>(all(cluster));
    Set<String> relevant = new HashSet<>();
    for (Change change : changes) {
      for (NetworkTransition transition : change.transitions()) {
        transition
            .from()
            .filter(old -> transition.removes() && old.isSwarmScoped())
            .ifPresent(old -> relevant.add("network " + old.name()));
      }
      if (change.takesLock() && change.needsJournal()) {
        relevant.add(MEMBERS);
      }
    }
    facts.keySet().retainAll(relevant);
    return new Fingerprint(facts);
  }

  /** The facts that no longer hold. */
  public List<String> lapsedIn(ClusterState cluster) {
    Map<String, String> now = all(cluster);
    return facts.keySet().stream()
        .filter(fact -> !Objects.equals(facts.get(fact), now.get(fact)))
        .toList();
  }

  private static Map<String, String> all(ClusterState cluster) {
    Map<String, String> facts = new HashMap<>();
    cluster.networks().forEach(network -> facts.put("network " + network.name(), network.id()));
    facts.put(
        MEMBERS,
        cluster.nodes().stream()
            .map(node -> node.id() + " " + node.spec().role())
            .sorted()
            .collect(Collectors.joining(", ")));
    return facts;
  }
}
