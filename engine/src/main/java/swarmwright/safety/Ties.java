package swarmwright.safety;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import swarmwright.cluster.ClusterState;
import swarmwright.cluster.Observation;
import swarmwright.cluster.Servers;
import swarmwright.cluster.Tie;
import swarmwright.docker.Mount;
import swarmwright.docker.Service;
import swarmwright.plan.Change;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.Part;
import swarmwright.plan.SavedService;
import swarmwright.plan.Terms;

/**
 * Tells from the surveys, and from what the operator accepts, where each service's tasks must stay.
 */
public final class Ties {
  private final ClusterState cluster;
  private final Set<String> accepted;
  private final RunningImages images;
  private final Map<String, Tie> known = new HashMap<>();

  private Ties(ClusterState cluster, Servers servers, Set<String> accepted) {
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
                  Ties ties = new Ties(cluster, seen.servers(), accepted);
                  return cluster.withTies(
                      service ->
                          Optional.of(
                              ties.known.computeIfAbsent(
                                  service.id(), unused -> ties.of(service))));
                }));
  }

  /** The parts, each with the ties that could matter when its turn comes. */
  public static List<Part> record(List<Part> parts, Observation seen, Set<String> accepted) {
    Map<String, Tie> ties = new TreeMap<>();
    Set<String> restarted = new HashSet<>();
    parts.forEach(part -> restarted.addAll(servicesOf(part.change())));
    seen.cluster()
        .ifPresent(
            cluster ->
                restarted.stream()
                    .flatMap(id -> cluster.service(id).stream())
                    .forEach(
                        service -> {
                          Tie tie = cluster.tieOf(service);
                          if (tie.kind() == Tie.Kind.NODES
                              || !tie.equals(
                                  Tie.of(
                                      service.spec(),
                                      service.spec().mounts(),
                                      cluster.tasksOf(service)))) {
                            ties.put(service.id(), tie);
                          }
                        }));
    return parts.stream()
        .map(
            part ->
                part.change().takesLock()
                    ? part.with(new Terms(accepted, concerning(part.change(), ties)))
                    : part)
        .toList();
  }

  private static Set<String> servicesOf(Change change) {
    return change instanceof NetworkChange network
        ? network.services().stream().map(SavedService::id).collect(Collectors.toSet())
        : change.drain().map(drain -> drain.running().keySet()).orElse(Set.of());
  }

  /** By its turn, a node may have a task of any service that can run there. */
  private static Map<String, Tie> concerning(Change change, Map<String, Tie> ties) {
    Set<String> own = servicesOf(change);
    Map<String, Tie> kept = new TreeMap<>(ties);
    kept.entrySet()
        .removeIf(
            tie ->
                !own.contains(tie.getKey())
                    && change
                        .drain()
                        .filter(
                            drain ->
                                tie.getValue().kind() != Tie.Kind.NODES
                                    || tie.getValue().nodeIds().contains(drain.nodeId()))
                        .isEmpty());
    return kept;
  }

  static String moveId(Service service) {
    return Dependency.id("move", service.name());
  }

  private Tie of(Service service) {
    if (accepted.contains(moveId(service))) {
      return Tie.NONE;
    }
    List<Mount> mounts =
        service.spec().mounts().stream()
            .filter(mount -> mount.plugin().isEmpty() || !isShared(service, mount))
            .toList();
    Tie tie = Tie.of(service.spec(), mounts, cluster.tasksOf(service));
    return tie.kind() != Tie.Kind.NONE
        ? tie
        : images
            .nodesWithImage(service, cluster)
            .map(nodes -> new Tie(Tie.Kind.NODES, nodes, "its image " + service.spec().image()))
            .orElse(tie);
  }

  private boolean isShared(Service service, Mount mount) {
    return images
        .seenTasks(service)
        .anyMatch(task -> task.volumes().shared().contains(mount.source()));
  }
}
