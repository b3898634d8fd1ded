package swarmwright.swarm;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import swarmwright.docker.Container;
import swarmwright.docker.Network;
import swarmwright.docker.Node;
import swarmwright.docker.Task;

/** Names what keeps a network from being removed, other than the containers that a change moves. */
public final class Holders {
  /** Long enough for the tasks of a service that was just removed to stop. */
  public static final Duration RELEASE = Duration.ofSeconds(20);

  private Holders() {}

  /** Service tasks and other nodes' containers, none of which may be disconnected from here. */
  public static List<String> of(
      String networkId,
      List<Container> here,
      Optional<ClusterState> cluster,
      Predicate<Task> stays) {
    List<Network> networks = cluster.map(ClusterState::networks).orElse(List.of());
    if (networks.stream().noneMatch(network -> network.id().equals(networkId))) {
      return here.stream()
          .filter(container -> container.isTask() && container.isUp())
          .filter(container -> container.networks().containsValue(networkId))
          .map(container -> "task " + container.name() + " on this node")
          .toList();
    }
    ClusterState swarm = cluster.orElseThrow();
    Set<String> moved =
        here.stream()
            .filter(container -> !container.isTask())
            .map(Container::id)
            .collect(Collectors.toSet());
    Map<String, String> services = swarm.serviceNames();
    return swarm.tasks().stream()
        .filter(
            task -> task.isOn(networkId) && stays.test(task) && !moved.contains(task.containerId()))
        // A node that is down never reports that its tasks have ended.
        .filter(
            task -> task.isWanted() || swarm.node(task.nodeId()).filter(Node::isReady).isPresent())
        .map(task -> describe(task, services) + " on node " + Tasks.nodeName(task, swarm.nodes()))
        .toList();
  }

  private static String describe(Task task, Map<String, String> serviceNames) {
    if (task.serviceId().isEmpty()) {
      return "container " + Inventory.shortId(task.containerId()) + " (task " + task.id() + ")";
    }
    String service = serviceNames.getOrDefault(task.serviceId(), task.serviceId() + " (removed)");
    return "task " + task.id() + " of service " + service;
  }
}
