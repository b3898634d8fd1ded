package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import swarmwright.lab.TestJson;

/** The fake's services, with the allocator's rules for ports. */
final class FakeServices {
  final Map<String, ObjectNode> byId = new TreeMap<>();

  private final FakeTasks tasks;
  private final Supplier<Optional<String>> ingressId;
  private int nextPort = 30000;

  FakeServices(FakeTasks tasks, Supplier<Optional<String>> ingressId) {
    this.tasks = tasks;
    this.ingressId = ingressId;
  }

  static boolean publishes(JsonNode spec) {
    return spec.at("/EndpointSpec/Ports").findValuesAsText("PublishMode").contains("ingress");
  }

  JsonNode create(JsonNode spec) {
    ObjectNode service =
        TestJson.object("{Version: {Index: 0}}").put("ID", spec.path("Name").asText());
    write(service, spec);
    byId.put(service.path("ID").asText(), service);
    return service;
  }

  void write(ObjectNode service, JsonNode posted) {
    ObjectNode spec = (ObjectNode) prune(posted.deepCopy());
    if (publishes(spec) && ingressId.get().isEmpty()) {
      throw new Rejection(400, "service needs ingress network, but no ingress network is present");
    }
    JsonNode before = service.path("Endpoint").deepCopy();
    if (service.has("Spec")) {
      service.set("PreviousSpec", service.path("Spec"));
    }
    service.set("Spec", spec);
    allocate(service, before.path("Ports"));
    FakeSwarm.bump(service);
    tasks.reconcile(service);
    if (!before.equals(service.path("Endpoint"))
        && spec.at("/Mode/Replicated/Replicas").asInt(-1) == 0) {
      tasks.forgetStopping(service.path("ID").asText());
    }
  }

  /** A picked number survives only an update that keeps the count of ports. */
  private void allocate(ObjectNode service, JsonNode old) {
    JsonNode spec = service.path("Spec");
    JsonNode asked = spec.at("/EndpointSpec/Ports");
    ObjectNode endpoint = service.putObject("Endpoint");
    ArrayNode ports = endpoint.putArray("Ports");
    for (int i = 0; i < asked.size(); i++) {
      ObjectNode port = ports.addObject().setAll((ObjectNode) asked.get(i));
      if (!port.has("PublishedPort")) {
        port.put(
            "PublishedPort",
            old.size() == asked.size() ? old.get(i).path("PublishedPort").asInt() : nextPort++);
      }
    }
    ArrayNode addresses = endpoint.putArray("VirtualIPs");
    spec.at("/TaskTemplate/Networks")
        .forEach(network -> addresses.addObject().set("NetworkID", network.path("Target")));
    if (publishes(spec)) {
      addresses.addObject().put("NetworkID", ingressId.get().orElseThrow());
    }
  }

  /** Docker leaves empty values out of what it returns. */
  private static JsonNode prune(JsonNode tree) {
    tree.forEach(FakeServices::prune);
    if (tree instanceof ObjectNode object) {
      object
          .properties()
          .removeIf(
              entry ->
                  Set.of("null", "[]", "\"\"").contains(entry.getValue().toString())
                      || (entry.getValue().toString().equals("0")
                          && !entry.getKey().equals("Replicas")));
    }
    return tree;
  }
}
