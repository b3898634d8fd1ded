package swarmwright.audit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import swarmwright.docker.Backend;
import swarmwright.docker.Endpoint;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.protocol.Words;
import swarmwright.swarm.Inventory;

/** Finds duplicate addresses, and load balancer backends that have no live task. */
final class AddressChecks {
  private AddressChecks() {}

  static List<Finding> of(Evidence evidence, List<AuditedNetwork> networks, NetworkUsers users) {
    Map<String, Map<Backend, Set<String>>> backends = new HashMap<>();
    for (Survey survey : evidence.members()) {
      for (Backend backend : survey.backends()) {
        backends
            .computeIfAbsent(backend.networkId(), unused -> new LinkedHashMap<>())
            .computeIfAbsent(backend, unused -> new TreeSet<>())
            .add(survey.hostname());
      }
    }
    Map<String, Map<String, AuditedContainer>> containers = evidence.containersByNode();
    Set<String> ready =
        evidence.nodes().stream().filter(Node::isReady).map(Node::id).collect(Collectors.toSet());
    List<Finding> findings = new ArrayList<>();
    for (AuditedNetwork network : networks) {
      if (network.isOverlay() && !evidence.isGhost(network)) {
        Map<Backend, Set<String>> known = backends.getOrDefault(network.id(), Map.of());
        findings.addAll(duplicates(network, owners(network, users, known.keySet(), containers)));
        if (evidence.cluster().isPresent()) {
          findings.addAll(
              deadBackends(
                  network,
                  known,
                  users.tasksOn(network).stream()
                      .filter(task -> ready.contains(task.nodeId()))
                      .map(Task::id)
                      .collect(Collectors.toSet())));
        }
      }
    }
    return findings;
  }

  /** Groups the backends by the node that announced them, as one lost node may leave hundreds. */
  private static List<Finding> deadBackends(
      AuditedNetwork network, Map<Backend, Set<String>> known, Set<String> liveTasks) {
    Map<String, List<Backend>> dead =
        known.keySet().stream()
            .filter(backend -> !liveTasks.contains(backend.taskId()))
            .collect(Collectors.groupingBy(Backend::host, TreeMap::new, Collectors.toList()));
    List<Finding> findings = new ArrayList<>();
    for (String host : dead.keySet()) {
      List<Backend> backends = dead.get(host);
      List<String> nodes =
          backends.stream()
              .flatMap(backend -> known.getOrDefault(backend, Set.of()).stream())
              .distinct()
              .sorted()
              .toList();
      List<String> names =
          backends.stream()
              .map(each -> each.name() + " (" + each.address() + ")")
              .sorted()
              .toList();
      findings.add(
          new Finding(
              Fault.DEAD_BACKEND,
              network.id() + "/" + host,
              nodes,
              "On network "
                  + network.name()
                  + ", "
                  + Words.list(nodes)
                  + (nodes.size() == 1 ? " still sends" : " still send")
                  + " traffic to "
                  + Words.named("backend", names)
                  + " at "
                  + host
                  + ", with no live task behind",
              "If the machine at "
                  + host
                  + " is cut off from the managers, reconnect it or take it out with"
                  + " swarm_member. If it is gone, restart Docker on the nodes named, and run"
                  + " swarm_prune"));
    }
    return findings;
  }

  /** Describes the owners of each address. They are keyed by ID, so that each counts once. */
  private static Map<String, Map<String, String>> owners(
      AuditedNetwork network,
      NetworkUsers users,
      Set<Backend> backends,
      Map<String, Map<String, AuditedContainer>> containers) {
    Owners owners = new Owners(new TreeMap<>());
    for (Service service : users.servicesOn(network)) {
      String title = "service " + service.name();
      owners.add(service.virtualIps().getOrDefault(network.id(), ""), title, title);
    }
    for (AuditedNetwork.Copy copy : network.copies()) {
      for (Endpoint endpoint : copy.endpoints()) {
        AuditedContainer container =
            containers.getOrDefault(copy.survey().key(), Map.of()).get(endpoint.key());
        if (container != null || !endpoint.key().startsWith("ep-")) {
          String identity =
              container == null
                  ? endpoint.id()
                  : container.taskId().isEmpty() ? container.id() : container.taskId();
          owners.add(
              endpoint.ipv4(), identity, endpoint.name() + " on " + copy.survey().hostname());
        }
      }
    }
    for (Backend backend : backends) {
      owners.add(backend.address(), backend.taskId(), backend.name() + " at " + backend.host());
    }
    for (Task task : users.tasksOn(network)) {
      boolean isStandalone = task.serviceId().isEmpty();
      String description =
          isStandalone
              ? "container " + Inventory.shortId(task.containerId())
              : "task " + task.id() + " of service " + users.serviceName(task);
      for (String address : task.addresses().getOrDefault(network.id(), List.of())) {
        owners.add(address, isStandalone ? task.containerId() : task.id(), description);
      }
    }
    return owners.byAddress();
  }

  private static List<Finding> duplicates(
      AuditedNetwork network, Map<String, Map<String, String>> owners) {
    return owners.entrySet().stream()
        .filter(entry -> entry.getValue().size() > 1)
        .map(
            entry ->
                new Finding(
                    Fault.DUPLICATE_ADDRESS,
                    network.id() + "/" + entry.getKey(),
                    List.of(),
                    "On network "
                        + network.name()
                        + ", "
                        + entry.getKey()
                        + " is in use by "
                        + Words.list(entry.getValue().values()),
                    "Stop the one that should not run. If both should, give one a new address:"
                        + " docker service update --force, or restart the container"))
        .toList();
  }

  private record Owners(Map<String, Map<String, String>> byAddress) {
    void add(String address, String identity, String description) {
      if (!address.isEmpty()) {
        byAddress
            .computeIfAbsent(address.split("/", -1)[0], unused -> new LinkedHashMap<>())
            .putIfAbsent(identity, description);
      }
    }
  }
}
