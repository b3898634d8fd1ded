package swarmwright.safety;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import swarmwright.docker.Mount;
import swarmwright.docker.Service;
import swarmwright.plan.Change;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.SafetyFacts;
import swarmwright.services.Drain;
import swarmwright.services.NodeChange;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.NodeAffinity;
import swarmwright.swarm.Observation;
import swarmwright.swarm.Servers;

/**
 * Tells from the surveys, and from what the operator accepts, where each service's tasks must stay.
 */
public final class NodeAffinities {
  private final ClusterState cluster;
  private final Set<String> accepted;
  private final RunningImages images;
  private final Map<String, NodeAffinity> known = new HashMap<>();

  private NodeAffinities(ClusterState cluster, Servers servers, Set<String> accepted) {
    this.cluster = cluster;
    this.accepted = accepted;
    this.images = new RunningImages(servers);
  }

  /** The same observation, whose cluster now answers for ties from the surveys. */
  public static Observation in(Observation seen, Set<String> accepted) {
    return seen.with(
        seen.cluster()
            .map(
                cluster -> {
                  NodeAffinities affinities = new NodeAffinities(cluster, seen.servers(), accepted);
                  return cluster.withAffinities(
                      service ->
                          Optional.of(
                              affinities.known.computeIfAbsent(
                                  service.id(), unused -> affinities.of(service))));
                }));
  }

  /** The parts, each with the ties that could matter when its turn comes. */
  public static List<PlannedChange> record(
      List<PlannedChange> parts, Observation seen, Set<String> accepted) {
    Map<String, NodeAffinity> affinities = new TreeMap<>();
    Set<String> restarted = new HashSet<>();
    parts.forEach(part -> restarted.addAll(part.change().running().keySet()));
    seen.cluster()
        .ifPresent(
            cluster ->
                restarted.stream()
                    .flatMap(id -> cluster.service(id).stream())
                    .forEach(
                        service -> {
                          NodeAffinity affinity = cluster.affinityOf(service);
                          if (affinity.kind() == NodeAffinity.Kind.NODES
                              || !affinity.equals(
                                  NodeAffinity.of(
                                      service.spec(),
                                      service.spec().mounts(),
                                      cluster.tasksOf(service)))) {
                            affinities.put(service.id(), affinity);
                          }
                        }));
    return parts.stream()
        .map(
            part ->
                part.change().takesLock()
                    ? part.with(new SafetyFacts(accepted, concerning(part.change(), affinities)))
                    : part)
        .toList();
  }

  /** By its turn, a node may have a task of any service that can run there. */
  private static Map<String, NodeAffinity> concerning(
      Change change, Map<String, NodeAffinity> affinities) {
    Set<String> own = change.running().keySet();
    Optional<Drain> drained = change instanceof NodeChange node ? node.drain() : Optional.empty();
    Map<String, NodeAffinity> kept = new TreeMap<>(affinities);
    kept.entrySet()
        .removeIf(
            affinity ->
                !own.contains(affinity.getKey())
                    && drained
                        .filter(
                            drain ->
                                affinity.getValue().kind() != NodeAffinity.Kind.NODES
                                    || affinity.getValue().nodeIds().contains(drain.nodeId()))
                        .isEmpty());
    return kept;
  }

  static String moveId(Service service) {
    return Dependency.id("move", service.name());
  }

  private NodeAffinity of(Service service) {
    if (accepted.contains(moveId(service))) {
      return NodeAffinity.NONE;
    }
    List<Mount> mounts =
        service.spec().mounts().stream()
            .filter(mount -> mount.plugin().isEmpty() || !isShared(service, mount))
            .toList();
    NodeAffinity affinity = NodeAffinity.of(service.spec(), mounts, cluster.tasksOf(service));
    return affinity.kind() != NodeAffinity.Kind.NONE
        ? affinity
        : images
            .nodesWithImage(service, cluster)
            .map(
                nodes ->
                    new NodeAffinity(
                        NodeAffinity.Kind.NODES, nodes, "its image " + service.spec().image()))
            .orElse(affinity);
  }

  private boolean isShared(Service service, Mount mount) {
    return images
        .seenTasks(service)
        .anyMatch(task -> task.volumes().shared().contains(mount.source()));
  }
}
