package swarmwright.safety;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import swarmwright.docker.Image;
import swarmwright.docker.Node;
import swarmwright.docker.RegistryAnswer;
import swarmwright.docker.Service;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Placement;
import swarmwright.swarm.ServerSurvey;
import swarmwright.swarm.Servers;
import swarmwright.swarm.Tasks;

/** Which image each service's tasks run, and which they would get if they started now. */
final class RunningImages {
  private final Servers servers;
  private @Nullable Map<String, Map<String, List<ServerSurvey.RunningTask>>> tasks;

  RunningImages(Servers servers) {
    this.servers = servers;
  }

  /** The service's tasks on the nodes that were surveyed, by node ID. */
  Map<String, List<ServerSurvey.RunningTask>> tasksOf(Service service) {
    if (tasks == null) {
      Map<String, Map<String, List<ServerSurvey.RunningTask>>> byService = new HashMap<>();
      for (Map.Entry<String, ServerSurvey> node : servers.surveys().entrySet()) {
        for (ServerSurvey.RunningTask task : node.getValue().tasks()) {
          byService
              .computeIfAbsent(task.serviceId(), unused -> new TreeMap<>())
              .computeIfAbsent(node.getKey(), unused -> new ArrayList<>())
              .add(task);
        }
      }
      tasks = byService;
    }
    return tasks.getOrDefault(service.id(), Map.of());
  }

  Stream<ServerSurvey.RunningTask> seenTasks(Service service) {
    return tasksOf(service).values().stream().flatMap(List::stream);
  }

  Set<String> ids(Service service) {
    return seenTasks(service).map(ServerSurvey.RunningTask::imageId).collect(Collectors.toSet());
  }

  static boolean isByTag(Service service) {
    return service.spec().runsContainers()
        && !service.spec().image().hasDigest()
        && !service.spec().image().isId();
  }

  /** The digests of each image that it runs, or of the manager's image if no task was surveyed. */
  private List<List<String>> digests(Service service) {
    return tasksOf(service).isEmpty()
        ? servers.image(service.spec().image()).map(Image::digests).stream().toList()
        : seenTasks(service).map(ServerSurvey.RunningTask::digests).toList();
  }

  /** A node pulls a tag at every start. Empty for an image that never came from a registry. */
  Optional<RegistryAnswer> registry(Service service) {
    return isByTag(service) && digests(service).stream().anyMatch(each -> !each.isEmpty())
        ? Optional.of(servers.registry(service.spec().image()))
        : Optional.empty();
  }

  /** Whether any node would pull the very image that the service runs. */
  boolean isPulledAsItIs(Service service) {
    return service.spec().image().hasDigest()
        || registry(service)
            .filter(
                answer ->
                    digests(service).stream().allMatch(each -> each.contains(answer.digest())))
            .isPresent();
  }

  /**
   * The nodes on which a task would get an image that the service runs now; empty if any would do.
   */
  Optional<Set<String>> nodesWithImage(Service service, ClusterState cluster) {
    Set<String> homes = Tasks.homes(cluster.tasksOf(service)).keySet();
    if (homes.isEmpty()
        || !service.spec().runsContainers()
        || service.spec().isGlobal()
        || service.spec().isJob()
        || service.spec().image().hasDigest()) {
      return Optional.empty();
    }
    boolean isId = service.spec().image().isId();
    String key = service.spec().image().key();
    Set<String> running = ids(service);
    Set<String> fit = new TreeSet<>(homes);
    for (Node node : cluster.nodes()) {
      ServerSurvey survey = servers.surveys().get(node.id());
      // A node that was not surveyed may lack an ID, but cannot have another image under it.
      if (survey == null
          ? isId
          : survey.images().containsKey(key)
              && (isId || running.contains(survey.images().get(key)))) {
        fit.add(node.id());
      }
    }
    boolean lacksSome =
        cluster.nodes().stream()
            .anyMatch(node -> !fit.contains(node.id()) && Placement.allows(service.spec(), node));
    return Optional.of(fit).filter(unused -> lacksSome && !isPulledAsItIs(service));
  }
}
