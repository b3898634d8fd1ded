package swarmwright.safety;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import swarmwright.docker.Mount;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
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

  /** Returns the observation with a cluster that derives its affinities from the surveys. */
  public static Observation in(Observation observed, Set<String> accepted) {
    if (observed.cluster().isEmpty()) {
      return observed;
    }
    NodeAffinities affinities =
        new NodeAffinities(observed.cluster().get(), observed.servers(), accepted);
    return observed.with(
        observed.cluster().map(cluster -> cluster.withAffinities(affinities::cached)));
  }

  private Optional<NodeAffinity> cached(Service service) {
    return Optional.of(known.computeIfAbsent(service.id(), unused -> of(service)));
  }

  /** Stores in each planned change the affinities that could matter when it runs. */
  public static List<PlannedChange> record(
      List<PlannedChange> changes, Observation observed, Set<String> accepted) {
    Map<String, NodeAffinity> affinities = new TreeMap<>();
    Set<String> restarted = new HashSet<>();
    changes.forEach(planned -> restarted.addAll(planned.change().running().keySet()));
    for (String id : restarted) {
      Optional<Service> service = observed.cluster().flatMap(cluster -> cluster.service(id));
      if (service.isPresent()) {
        ClusterState cluster = observed.cluster().orElseThrow();
        ServiceSpec spec = service.get().spec();
        NodeAffinity affinity = cluster.affinityOf(service.get());
        NodeAffinity fromSpec =
            NodeAffinity.of(spec, spec.mounts(), cluster.tasksOf(service.get()));
        if (affinity.kind() == NodeAffinity.Kind.NODES || !affinity.equals(fromSpec)) {
          affinities.put(id, affinity);
        }
      }
    }
    return changes.stream()
        .map(
            planned ->
                planned.change().takesLock()
                    ? planned.with(
                        new SafetyFacts(accepted, concerning(planned.change(), affinities)))
                    : planned)
        .toList();
  }

  /** By the time of its drain, a node may have a task of any service that can run there. */
  private static Map<String, NodeAffinity> concerning(
      Change change, Map<String, NodeAffinity> affinities) {
    Set<String> restarted = change.running().keySet();
    Optional<Drain> drained = change instanceof NodeChange node ? node.drain() : Optional.empty();
    Predicate<NodeAffinity> mayBeThere =
        affinity ->
            drained.isPresent()
                && (affinity.kind() != NodeAffinity.Kind.NODES
                    || affinity.nodeIds().contains(drained.get().nodeId()));
    Map<String, NodeAffinity> kept = new TreeMap<>(affinities);
    kept.entrySet()
        .removeIf(each -> !restarted.contains(each.getKey()) && !mayBeThere.test(each.getValue()));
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
    if (affinity.kind() != NodeAffinity.Kind.NONE) {
      return affinity;
    }
    String cause = "its image " + service.spec().image();
    return images
        .nodesWithImage(service, cluster)
        .map(nodes -> new NodeAffinity(NodeAffinity.Kind.NODES, nodes, cause))
        .orElse(affinity);
  }

  private boolean isShared(Service service, Mount mount) {
    return images
        .seenTasks(service)
        .anyMatch(task -> task.volumes().shared().contains(mount.source()));
  }
}
