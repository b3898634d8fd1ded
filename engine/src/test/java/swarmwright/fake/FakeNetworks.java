package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import swarmwright.lab.TestJson;

/** The fake's ingress network, and each node's own copy of it. */
final class FakeNetworks {
  private final Map<Integer, ObjectNode> held = new TreeMap<>();
  final Set<Integer> wedged = new HashSet<>();

  private final FakeTasks tasks;
  private ObjectNode ingress;
  private int created;

  FakeNetworks(FakeTasks tasks) {
    this.tasks = tasks;
  }

  Optional<String> ingressId() {
    return Optional.ofNullable(ingress).map(network -> network.path("Id").asText());
  }

  JsonNode create(int node, JsonNode spec) {
    if (ingress != null || held.containsKey(node)) {
      throw new Rejection(409, "network with name ingress already exists");
    }
    ingress =
        ((ObjectNode) spec.deepCopy())
            .put("Id", "net" + ++created)
            .put("Scope", "swarm")
            .putNull("Containers");
    return ingress;
  }

  /** Each node tries its teardown once, and keeps a ghost if a container is in the way. */
  void remove(String id) {
    if (!ingressId().equals(Optional.of(id))) {
      throw new Rejection(404, "network " + id + " not found");
    }
    ingress = null;
    held.entrySet()
        .removeIf(
            entry ->
                entry.getValue().path("Id").asText().equals(id)
                    && tasks.containers(entry.getKey(), id).isEmpty());
  }

  /** A node sets up the ingress network when its record changes. */
  void configure(int node) {
    if (ingress != null && !wedged.contains(node)) {
      held.putIfAbsent(node, ingress);
    }
  }

  List<ObjectNode> list(int node, boolean manager) {
    Map<String, ObjectNode> found = new TreeMap<>(Map.of("gw", bridge(node)));
    Optional.ofNullable(held.get(node))
        .ifPresent(
            own ->
                found.put(
                    own.path("Id").asText(),
                    own.deepCopy().set("Containers", TestJson.object("{}"))));
    ingressId().filter(id -> manager).ifPresent(id -> found.put(id, ingress));
    return List.copyOf(found.values());
  }

  JsonNode inspect(int node, boolean manager, String id) {
    ObjectNode own = held.get(node);
    if (own == null || !own.path("Id").asText().equals(id)) {
      return list(node, manager).stream()
          .filter(network -> network.path("Id").asText().equals(id))
          .findFirst()
          .orElseThrow(() -> new Rejection(404, "network " + id + " not found"));
    }
    ObjectNode copy = own.deepCopy();
    ObjectNode containers = copy.putObject("Containers");
    containers.putObject("ingress-sbox");
    tasks.containers(node, id).forEach(task -> containers.putObject(task).put("Name", task));
    ArrayNode peers = copy.putArray("Peers");
    held.forEach(
        (peer, network) -> {
          if (network.path("Id").asText().equals(id)) {
            peers.addObject().put("IP", "198.18.0." + peer);
          }
        });
    return copy;
  }

  private ObjectNode bridge(int node) {
    return TestJson.object(
        "{Id: 'gw', Name: 'docker_gwbridge', Scope: 'local', Driver: 'bridge', Containers: {"
            + (held.containsKey(node) ? "'ingress-sbox': {}" : "")
            + "}}");
  }
}
