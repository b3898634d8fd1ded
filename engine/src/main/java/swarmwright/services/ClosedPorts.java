package swarmwright.services;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.docker.Port;
import swarmwright.docker.Service;
import swarmwright.protocol.Words;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Tasks;

/** Words for the published ports that a change has closed. */
public final class ClosedPorts {
  private ClosedPorts() {}

  /**
   * Those that are withdrawn, or whose service has lost its last task.
   *
   * @param saved the services whose ports the change withdraws
   */
  public static List<String> in(
      ClusterState cluster, ServiceChange change, List<SavedService> saved) {
    Map<String, List<Port>> published =
        saved.stream().collect(Collectors.toMap(SavedService::id, SavedService::published));
    Map<String, Integer> ran = change.running();
    List<String> closed = new ArrayList<>();
    List<String> detoured = new ArrayList<>();
    for (Service service : cluster.services()) {
      boolean isDown =
          ran.getOrDefault(service.id(), 0) > 0 && Tasks.running(cluster.tasksOf(service)) == 0;
      Stream.concat(
              published.getOrDefault(service.id(), List.of()).stream(), service.ports().stream())
          .distinct()
          .filter(port -> isDown || service.ports().stream().noneMatch(port::clashesWith))
          .forEach(
              port ->
                  (!isDown && change.redirect().isPresent() ? detoured : closed)
                      .add(name(port, service.name())));
    }
    return Stream.concat(
            say(closed, "closed").stream(),
            say(detoured, "withdrawn, and left to the detour").stream())
        .toList();
  }

  static String name(Port port, String service) {
    return port + " of " + service;
  }

  static Optional<String> say(List<String> ports, String state) {
    return ports.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Words.some("published port", ports) + (ports.size() == 1 ? " is " : " are ") + state);
  }
}
