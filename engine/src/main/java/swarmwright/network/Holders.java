package swarmwright.network;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.docker.Docker;
import swarmwright.docker.Endpoint;
import swarmwright.docker.Network;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.node.LocalNetwork;
import swarmwright.node.Orphans;

/** Names what keeps a network from being removed, other than the containers that a change moves. */
record Holders(Docker docker, Network network, Set<String> movedContainers) {
  /** Long enough for the tasks of a service that was just removed to stop. */
  static final Duration RELEASE = Duration.ofSeconds(20);

  private static final int SHORT_ID = 12;

  /** Service tasks and other nodes' containers, none of which may be disconnected from here. */
  List<String> foreign() {
    if (!network.isSwarmScoped()) {
      return docker.containers().list().stream()
          .filter(
              container ->
                  container.isTask()
                      && container.isUp()
                      && container.networks().containsValue(network.id()))
          .map(container -> "task " + container.name() + " on this node")
          .toList();
    }
    List<Task> tasks =
        Stream.concat(docker.services().tasks().stream(), docker.services().attachments().stream())
            .filter(
                task ->
                    task.isLive()
                        && task.isOn(network.id())
                        && !movedContainers.contains(task.containerId()))
            .toList();
    if (tasks.isEmpty()) {
      return List.of();
    }
    Map<String, Node> nodes =
        docker.nodes().list().stream().collect(Collectors.toMap(Node::id, node -> node));
    Map<String, String> services =
        docker.services().list().stream().collect(Collectors.toMap(Service::id, Service::name));
    List<String> holders = new ArrayList<>();
    for (Task task : tasks) {
      Optional<Node> node = Optional.ofNullable(nodes.get(task.nodeId()));
      // A node that is down never reports that its tasks have ended.
      if (task.isWanted() || node.filter(Node::isReady).isPresent()) {
        String what =
            task.serviceId().isEmpty()
                ? "container " + shortId(task.containerId()) + " (task " + task.id() + ")"
                : "task "
                    + task.id()
                    + " of service "
                    + services.getOrDefault(task.serviceId(), task.serviceId() + " (removed)");
        holders.add(what + " on node " + node.map(Node::name).orElse("unknown"));
      }
    }
    return holders;
  }

  /** Everything that can be seen, for the message when Docker still refuses. */
  List<String> all() {
    return Stream.concat(foreign().stream(), endpoints().stream().map(Holders::describe)).toList();
  }

  /** Endpoints that no container and no part of Docker owns. */
  List<Endpoint> stale() {
    LocalNetwork held = new LocalNetwork(network.id(), network.spec(), endpoints());
    Orphans orphans = new Orphans(docker.containers().list());
    return held.endpoints().stream()
        .filter(
            endpoint -> orphans.includes(held, endpoint) && orphans.namesake(endpoint).isEmpty())
        .toList();
  }

  private List<Endpoint> endpoints() {
    return docker.networks().inspect(network.id()).map(Network::endpoints).orElse(List.of());
  }

  private static String describe(Endpoint endpoint) {
    return (endpoint.isContainer() ? "container " : "endpoint ")
        + endpoint.name()
        + " on this node";
  }

  private static String shortId(String id) {
    return id.substring(0, Math.min(SHORT_ID, id.length()));
  }
}
