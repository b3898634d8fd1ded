package swarmwright.audit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import swarmwright.address.Subnet;
import swarmwright.docker.Endpoint;
import swarmwright.docker.Node;
import swarmwright.docker.SwarmState;
import swarmwright.docker.Task;
import swarmwright.swarm.Inventory;
import swarmwright.swarm.MeshEvidence;
import swarmwright.swarm.NodeState;

/** Describes every node, network, endpoint and container for the audit's result. */
final class Explanation {
  private final Evidence evidence;
  private final NetworkUsers users;
  private final Map<String, Map<String, AuditedContainer>> containers;
  private final Map<String, String> hostnames = new HashMap<>();

  Explanation(Evidence evidence, NetworkUsers users) {
    this.evidence = evidence;
    this.users = users;
    this.containers = evidence.containersByNode();
    evidence.nodes().forEach(node -> hostnames.put(node.id(), node.name()));
  }

  List<Map<String, Object>> nodes() {
    Map<String, Map<String, Object>> nodes = new LinkedHashMap<>();
    for (Node node : evidence.nodes()) {
      nodes.put(
          node.id(),
          node(
              node.id(),
              node.hostname(),
              node.address(),
              node.spec().role().word(),
              node.state().word(),
              node.spec().availability().word()));
    }
    for (MeshEvidence.Verdict verdict : MeshChecks.verdicts(evidence)) {
      Map<String, Object> entry = Objects.requireNonNull(nodes.get(verdict.node().id()));
      entry.put("verified", verdict.describe().verified());
      entry.put("evidence", verdict.describe().evidence());
    }
    for (Survey survey : evidence.surveys()) {
      NodeState report = survey.report();
      String role =
          report.state() != SwarmState.ACTIVE ? "" : report.manager() ? "manager" : "worker";
      nodes
          .computeIfAbsent(
              survey.key(),
              key ->
                  node(key, report.hostname(), report.address(), role, report.state().word(), ""))
          .put("surveyed", true);
    }
    return List.copyOf(nodes.values());
  }

  List<Map<String, Object>> containers() {
    List<Map<String, Object>> containers = new ArrayList<>();
    for (Survey survey : evidence.surveys()) {
      for (AuditedContainer container : survey.containers()) {
        containers.add(
            new TreeMap<>(
                Map.of(
                    "id", container.id(),
                    "name", container.name(),
                    "node", survey.hostname(),
                    "state", container.state(),
                    "kind", container.kind(),
                    "service", container.service(),
                    "networks", container.networks(),
                    "explanation", container.explanation())));
      }
    }
    return containers;
  }

  Map<String, Object> network(AuditedNetwork network) {
    List<Map<String, String>> endpoints = new ArrayList<>();
    for (AuditedNetwork.Copy copy : network.copies()) {
      copy.endpoints().forEach(each -> endpoints.add(endpoint(network, copy.survey(), each)));
    }
    Map<String, Object> entry =
        new TreeMap<>(
            Map.of(
                "id", network.id(),
                "name", network.name(),
                "driver", network.spec().driver(),
                "scope", network.spec().scope(),
                "ingress", network.spec().ingress(),
                "ghost", evidence.isGhost(network),
                "mtu", network.mtu(),
                "subnets", network.spec().subnets().stream().map(Subnet::toString).toList(),
                "usage", users.usage(network).stream().map(Usage::describe).toList(),
                "endpoints", endpoints));
    entry.put("nodes", network.hostnames());
    entry.put("node_ids", network.copies().stream().map(copy -> copy.survey().key()).toList());
    entry.put("held_by", holders(network, endpoints));
    return entry;
  }

  /** Lists what must be removed before the network can be removed. */
  private List<String> holders(AuditedNetwork network, List<Map<String, String>> endpoints) {
    Set<String> holders = new LinkedHashSet<>();
    users.servicesOn(network).forEach(service -> holders.add("service " + service.name()));
    for (Task task : users.tasksOn(network)) {
      String place =
          task.nodeId().isEmpty()
              ? ""
              : " on " + hostnames.getOrDefault(task.nodeId(), task.nodeId());
      if (!task.serviceId().isEmpty()) {
        holders.add("tasks of service " + users.serviceName(task) + place);
      } else if (!containers.containsKey(task.nodeId())) {
        holders.add("container " + Inventory.shortId(task.containerId()) + place);
      }
    }
    for (Map<String, String> endpoint : endpoints) {
      String place = " on " + endpoint.get("node");
      if (!endpoint.getOrDefault("service", "").isEmpty()) {
        holders.add("tasks of service " + endpoint.get("service") + place);
      } else if (!"load_balancer".equals(endpoint.get("kind"))) {
        holders.add(endpoint.get("explanation") + place);
      }
    }
    return List.copyOf(holders);
  }

  private Map<String, String> endpoint(AuditedNetwork network, Survey survey, Endpoint endpoint) {
    AuditedContainer container =
        containers.getOrDefault(survey.key(), Map.of()).get(endpoint.key());
    Meaning meaning = meaning(network, survey, endpoint, container);
    return new TreeMap<>(
        Map.of(
            "id", endpoint.id(),
            "name", endpoint.name(),
            "address", endpoint.ipv4().isEmpty() ? endpoint.ipv6() : endpoint.ipv4(),
            "node", survey.hostname(),
            "node_id", survey.key(),
            "kind", meaning.kind(),
            "explanation", meaning.words(),
            "container", container == null ? "" : container.name(),
            "service", container == null ? "" : container.service()));
  }

  private record Meaning(String kind, String words) {}

  private static Meaning meaning(
      AuditedNetwork network,
      Survey survey,
      Endpoint endpoint,
      @Nullable AuditedContainer container) {
    if (survey.orphans().contains(endpoint.id())) {
      return new Meaning(
          "stale", "stale endpoint " + endpoint.name() + ", whose container is gone");
    }
    if (container != null) {
      return network.isGwbridge() && endpoint.name().startsWith("gateway_")
          ? new Meaning("gateway", "the way out of the overlays for " + container.explanation())
          : new Meaning(container.kind(), container.explanation());
    }
    if (endpoint.name().startsWith("gateway_")) {
      return new Meaning(
          "gateway", "the ingress sandbox's gateway, which published ports come in through");
    }
    if (endpoint.isIngressSandbox()
        || (network.spec().ingress() && endpoint.name().equals(network.name() + "-endpoint"))) {
      return new Meaning("ingress_sandbox", "the ingress sandbox, which balances published ports");
    }
    return endpoint.isLoadBalancer() || endpoint.name().equals(network.name() + "-endpoint")
        ? new Meaning(
            "load_balancer", "this node's load balancer for the services on " + network.name())
        : new Meaning("attaching", "container " + endpoint.name() + ", which is being attached");
  }

  private static Map<String, Object> node(
      String id, String hostname, String address, String role, String state, String availability) {
    return new TreeMap<>(
        Map.of(
            "id", id,
            "hostname", hostname,
            "address", address,
            "role", role,
            "state", state,
            "availability", availability,
            "surveyed", false,
            "verified", "no",
            "evidence", "its mesh was not judged"));
  }
}
