package swarmwright.action;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import swarmwright.cluster.MeshEvidence;
import swarmwright.cluster.NodeState;
import swarmwright.safety.ServerState;

/**
 * What steps have found, for later steps and for the result. The leader of a run keeps it, and
 * gives each node only its own.
 *
 * @param shortfalls what fell short without stopping the change; any makes the run fail at its end
 * @param nodes how each was verified, by ID
 * @param reports of the nodes that were seen to hold the new ingress network, by ID
 * @param answered the ports that answered before the change, by host
 * @param connected a network's name and a container's ID, for each that was seen to be connected
 * @param cleared the IDs of the nodes that were seen to have no detour's rules
 * @param servers how each host was before the change
 */
public record Notes(
    Set<String> shortfalls,
    Map<String, MeshEvidence.Verified> nodes,
    Map<String, NodeState> reports,
    Map<String, List<Integer>> answered,
    Set<String> connected,
    Set<String> cleared,
    PathNotes paths,
    Map<String, ServerState> servers) {
  public static Notes none() {
    return new Notes(
        new LinkedHashSet<>(),
        new LinkedHashMap<>(),
        new LinkedHashMap<>(),
        new TreeMap<>(),
        new TreeSet<>(),
        new TreeSet<>(),
        PathNotes.none(),
        new TreeMap<>());
  }

  public void addAll(Notes others) {
    shortfalls.addAll(others.shortfalls);
    nodes.putAll(others.nodes);
    reports.putAll(others.reports);
    answered.putAll(others.answered);
    connected.addAll(others.connected);
    cleared.addAll(others.cleared);
    paths.addAll(others.paths);
    servers.putAll(others.servers);
  }

  /**
   * What a step on that node may read.
   *
   * @param neighbours the addresses of the nodes whose probes it looks for
   */
  public Notes forNode(String host, String address, List<String> neighbours) {
    Notes own = none();
    own.paths.addAll(paths.forNode(address, neighbours));
    Optional.ofNullable(answered.get(host)).ifPresent(ports -> own.answered.put(host, ports));
    Optional.ofNullable(servers.get(host)).ifPresent(state -> own.servers.put(host, state));
    return own;
  }

  public Notes copy() {
    Notes copy = none();
    copy.addAll(this);
    return copy;
  }

  /** Leaves what a node has found by itself. */
  public void dropWhatIsIn(Notes given) {
    answered.entrySet().removeAll(given.answered.entrySet());
    servers.entrySet().removeAll(given.servers.entrySet());
    paths.dropWhatIsIn(given.paths);
  }

  void verified(MeshEvidence.Verified node) {
    nodes.put(node.id(), node);
  }
}
