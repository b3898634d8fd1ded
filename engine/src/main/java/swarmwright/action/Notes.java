package swarmwright.action;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import swarmwright.cluster.MeshEvidence;
import swarmwright.cluster.NodeState;
import swarmwright.safety.ServerState;

/**
 * What steps have found, for later steps and for the result. It travels with a run from host to
 * host.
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

  void verified(MeshEvidence.Verified node) {
    nodes.put(node.id(), node);
  }
}
