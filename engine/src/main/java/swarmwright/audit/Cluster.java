package swarmwright.audit;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import swarmwright.docker.Docker;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.plan.Journal;
import swarmwright.plan.PlanCode;
import swarmwright.protocol.Failure;

/**
 * What the managers know.
 *
 * @param networks each network's spec, by ID
 * @param services by ID
 * @param tasks the live ones, with those that attach standalone containers
 * @param unfinished the journal, if there is one
 */
record Cluster(
    List<Node> nodes,
    Map<String, NetworkSpec> networks,
    Map<String, Cluster.Member> services,
    List<Task> tasks,
    Optional<Finding> unfinished) {
  /** A service, with the IDs of the networks that it needs and its address on each. */
  record Member(String name, Set<String> networkIds, Map<String, String> virtualIps) {}

  static Cluster read(Docker manager) {
    Map<String, NetworkSpec> networks = new LinkedHashMap<>();
    manager
        .networks()
        .inCluster(network -> true)
        .forEach(network -> networks.put(network.id(), network.spec()));
    Optional<String> ingress = ingressOf(networks);
    Map<String, Member> services = new LinkedHashMap<>();
    for (Service service : manager.services().list()) {
      Set<String> needed = new TreeSet<>();
      service.spec().attachments().forEach(attachment -> needed.add(attachment.target()));
      ingress.filter(unused -> service.spec().usesIngress()).ifPresent(needed::add);
      services.put(service.id(), new Member(service.name(), needed, service.virtualIps()));
    }
    List<Task> tasks =
        Stream.concat(
                manager.services().tasks().stream(), manager.services().attachments().stream())
            .filter(Task::isLive)
            .distinct()
            .toList();
    return new Cluster(manager.nodes().list(), networks, services, tasks, unfinished(manager));
  }

  Optional<String> ingressId() {
    return ingressOf(networks);
  }

  String serviceName(Task task) {
    Member service = services.get(task.serviceId());
    return service == null ? task.serviceId() : service.name();
  }

  private static Optional<String> ingressOf(Map<String, NetworkSpec> networks) {
    return networks.entrySet().stream()
        .filter(entry -> entry.getValue().ingress())
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private static Optional<Finding> unfinished(Docker manager) {
    try {
      return Journal.find(manager)
          .map(
              journal ->
                  new Finding(
                      Fault.UNFINISHED_JOURNAL,
                      Journal.CONFIG,
                      List.of(),
                      journal.describe(),
                      "If it no longer runs: " + journal.remedy()));
    } catch (Failure e) {
      if (e.code() != PlanCode.JOURNAL_UNUSABLE) {
        throw e;
      }
      return Optional.of(
          new Finding(
              Fault.UNFINISHED_JOURNAL,
              Journal.CONFIG,
              List.of(),
              "The swarm config "
                  + Journal.CONFIG
                  + " records unfinished work in a form that this release cannot read",
              "Finish the work with the release that began it"));
    }
  }
}
