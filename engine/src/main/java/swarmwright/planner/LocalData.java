package swarmwright.planner;

import static swarmwright.protocol.ErrorCode.LOCAL_DATA;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import swarmwright.cluster.Placement;
import swarmwright.docker.Mount;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Pin;
import swarmwright.protocol.Words;

/**
 * Keeps tasks with their data. Swarm would start a task on any node, and give it an empty volume
 * there.
 */
final class LocalData {
  private LocalData() {}

  /**
   * How many tasks each node has, if the service has data there. A global service stays where it is
   * by itself.
   */
  static Map<String, Long> homes(Service service, List<Task> tasks) {
    return service.spec().hasLocalVolume() && !service.spec().isGlobal() && !service.spec().isJob()
        ? tasks.stream()
            .filter(task -> task.isWanted() && !task.nodeId().isEmpty())
            .collect(Collectors.groupingBy(Task::nodeId, TreeMap::new, Collectors.counting()))
        : Map.of();
  }

  /**
   * Empty if its tasks have no data, or nowhere else to go. A node that {@code getsNewId} cannot be
   * named, so the others are ruled out instead.
   */
  static Optional<Pin> pin(Service service, List<Task> tasks, List<Node> nodes, boolean getsNewId) {
    ServiceSpec spec = service.spec();
    Map<String, Long> homes = homes(service, tasks);
    if (homes.isEmpty()) {
      return Optional.empty();
    }
    List<String> elsewhere =
        nodes.stream()
            .filter(node -> !homes.containsKey(node.id()) && Placement.allows(spec, node))
            .map(node -> "node.id!=" + node.id())
            .toList();
    if (homes.size() == 1 && elsewhere.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new Pin(
            service.id(),
            service.name(),
            homes.size() == 1 && !getsNewId
                ? homes.keySet().stream().map(id -> "node.id==" + id).toList()
                : elsewhere,
            homes.size() == 1
                ? spec.maxReplicasPerNode()
                : Collections.max(homes.values()).intValue(),
            spec.maxReplicasPerNode(),
            homes.size()));
  }

  /** Refuses what a pin cannot hold, and names what is held and what may be at risk. */
  static void check(Service service, List<Task> tasks, List<Node> nodes, Obstacles obstacles) {
    List<Mount> mounts = service.spec().mounts();
    Map<String, Long> homes = homes(service, tasks);
    if (!homes.isEmpty()) {
      String where =
          Words.list(
              nodes.stream().filter(node -> homes.containsKey(node.id())).map(Node::name).toList());
      long total = homes.values().stream().mapToLong(Long::longValue).sum();
      // The scheduler can be told which nodes to use and how many tasks each may have, but not
      // which task goes where.
      boolean isPerTask =
          mounts.stream()
              .anyMatch(mount -> mount.isLocalVolume() && mount.source().contains(".Task."));
      obstacles.addIf(
          homes.size() > 1
              && (isPerTask || total <= Collections.max(homes.values()) * (homes.size() - 1)),
          LOCAL_DATA,
          "Service "
              + service.name()
              + " has local volumes on "
              + where
              + ", and Docker cannot be made to start each task where its own is. Remove it first,"
              + " and deploy it again afterwards with a constraint for each task");
      obstacles.warn(
          "Service "
              + service.name()
              + " has a local volume, so its tasks are held on "
              + where
              + ".");
    }
    warnOfUnheld(service, homes.isEmpty(), nodes, obstacles);
  }

  /** Names the data that no pin keeps with its task. */
  static void warnOfUnheld(
      Service service, boolean mayMove, List<Node> nodes, Obstacles obstacles) {
    List<Mount> mounts = service.spec().mounts();
    List<String> places =
        mounts.stream()
            .filter(Mount::mayHoldLocalData)
            .map(
                mount ->
                    mount.plugin().isEmpty()
                        ? mount.source()
                        : "a volume of the driver " + mount.plugin())
            .distinct()
            .toList();
    if (!places.isEmpty()
        && mayMove
        && !service.spec().isGlobal()
        && nodes.stream().filter(node -> Placement.allows(service.spec(), node)).count() > 1) {
      obstacles.warn(
          "Service "
              + service.name()
              + " writes to "
              + Words.list(places)
              + " on its node, and may start on another. Unless that is shared storage, give it a"
              + " constraint first.");
    }
    if (mounts.stream().anyMatch(Mount::isAnonymousVolume)) {
      obstacles.warn(
          "Service "
              + service.name()
              + " has a volume with no name. Each new task gets an empty one, as in any deploy.");
    }
  }

  /** A service that is scaled to zero and back has the slots from 1 up, whichever it had. */
  static void checkSlots(Service service, List<Task> tasks, Obstacles obstacles) {
    List<Integer> slots =
        tasks.stream().filter(Task::isWanted).map(Task::slot).distinct().sorted().toList();
    obstacles.addIf(
        service.spec().mounts().stream().anyMatch(mount -> mount.source().contains(".Task.Slot"))
            && slots.stream().anyMatch(slot -> slot > service.spec().replicas()),
        LOCAL_DATA,
        "Service "
            + service.name()
            + " names its mounts by slot, and has "
            + Words.named("slot", slots)
            + ". After a stop its slots would count from 1. Use strategy: rolling or detour, which"
            + " keep them");
  }
}
