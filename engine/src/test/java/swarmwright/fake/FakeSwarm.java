package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import swarmwright.lab.TestJson;

/**
 * A swarm in memory, with as much of the Engine API as replacing the ingress network takes. {@code
 * FakeSwarmIT} holds its behaviour to a real one's.
 */
public final class FakeSwarm {
  /** A reply's status and body. */
  public record Reply(int status, JsonNode body) {}

  public final FakeTime time = new FakeTime();

  private final int managers;
  private final FakeTasks tasks;
  private final FakeNetworks networks;
  private final FakeServices services;
  private final Map<String, ObjectNode> nodes = new TreeMap<>();
  private final Map<String, ObjectNode> configs = new TreeMap<>();

  public FakeSwarm(int size, int managers) {
    this.managers = managers;
    tasks = new FakeTasks(time, size);
    networks = new FakeNetworks(tasks);
    services = new FakeServices(tasks, networks::ingressId);
    networks.create(
        1,
        TestJson.parse(
            "{Name: 'ingress', Driver: 'overlay', Ingress: true, IPAM: {Driver: 'default', Config:"
                + " [{Subnet: '10.0.0.0/24', Gateway: '10.0.0.1'}]}}"));
    for (int node = 1; node <= size; node++) {
      nodes.put(
          "node" + node,
          TestJson.object(
              """
              {ID: 'node%d', Version: {Index: 1}, UpdatedAt: '2026-01-01T00:00:00Z', Spec: {Name: '', Role: '%s', Availability: 'active', Labels: {}},
               Description: {Hostname: 'n%d'}, Status: {State: 'ready', Addr: '198.18.0.%d'}}\
              """
                  .formatted(node, node <= managers ? "manager" : "worker", node, node)));
      networks.configure(node);
    }
  }

  static void bump(ObjectNode object) {
    object.withObjectProperty("Version").put("Index", object.at("/Version/Index").asInt() + 1);
  }

  /** {@code request} is a method and a path, such as "GET /nodes". */
  public Reply handle(int node, String request, JsonNode body) {
    time.sleep(Duration.ofMillis(5));
    services.byId.values().forEach(tasks::reconcile);
    try {
      return new Reply(200, route(node, request, body).deepCopy());
    } catch (Rejection e) {
      return new Reply(e.status, TestJson.object("{}").put("message", e.getMessage()));
    }
  }

  /** The node stays Ready, and never sets up an ingress network again. */
  public void wedge(int node) {
    networks.wedged.add(node);
  }

  public JsonNode get(int node, String path) {
    return handle(node, "GET " + path, TestJson.object("{}")).body();
  }

  private JsonNode route(int node, String request, JsonNode body) {
    String[] parts = request.replaceFirst("\\?.*", "").split("/", -1);
    String id = parts.length > 2 ? parts[2] : "";
    ObjectNode nothing = TestJson.object("{}");
    switch (parts[0] + parts[1] + (id.isEmpty() ? "" : id.equals("create") ? "/create" : "/ID")) {
      case "GET _ping", "GET swarm" -> {}
      case "GET info" -> {
        return TestJson.parse(
            "{Name: 'n%d', Swarm: {NodeID: 'node%d', NodeAddr: '127.0.0.1', LocalNodeState: 'active', ControlAvailable: %b}}"
                .formatted(node, node, node <= managers));
      }
      case "GET networks", "GET nodes", "GET services", "GET tasks", "GET configs" -> {
        return nothing.arrayNode().addAll(list(node, parts[1]));
      }
      case "GET networks/ID" -> {
        return networks.inspect(node, node <= managers, id);
      }
      case "GET nodes/ID" -> {
        return nodes.get(id);
      }
      case "POST networks/create" -> {
        return networks.create(node, body);
      }
      case "DELETE networks/ID" -> {
        if (services.byId.values().stream()
            .anyMatch(service -> FakeServices.publishes(service.path("Spec")))) {
          throw new Rejection(
              400, "ingress network cannot be removed because a service depends on it");
        }
        networks.remove(id);
      }
      case "POST services/create" -> {
        return services.create(body);
      }
      case "POST services/ID" -> services.write(current(services.byId, id, request), body);
      case "POST nodes/ID" -> {
        bump(current(nodes, id, request).set("Spec", body));
        networks.configure(Integer.parseInt(id.substring("node".length())));
      }
      case "POST configs/create" -> {
        String name = body.path("Name").asText();
        if (configs.putIfAbsent(
                name, TestJson.object("{Version: {Index: 1}}").put("ID", name).set("Spec", body))
            != null) {
          throw new Rejection(409, "config already exists");
        }
      }
      case "POST configs/ID" -> {
        current(configs, id, request).withObjectProperty("Spec").set("Labels", body.path("Labels"));
        bump(configs.get(id));
      }
      case "DELETE configs/ID" -> configs.remove(id);
      default -> throw new AssertionError("The fake has no " + request);
    }
    return nothing;
  }

  private Collection<ObjectNode> list(int node, String kind) {
    return switch (kind) {
      case "networks" -> networks.list(node, node <= managers);
      case "nodes" -> nodes.values();
      case "services" -> services.byId.values();
      case "tasks" -> tasks.list();
      default -> configs.values();
    };
  }

  private static ObjectNode current(Map<String, ObjectNode> objects, String id, String request) {
    if (!objects.containsKey(id)) {
      throw new Rejection(404, id + " not found");
    }
    if (!request.endsWith("version=" + objects.get(id).at("/Version/Index"))) {
      throw new Rejection(500, "rpc error: code = Unknown desc = update out of sequence");
    }
    return objects.get(id);
  }
}
