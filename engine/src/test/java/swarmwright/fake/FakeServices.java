package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The swarm's services, with the allocator's rules for ports. */
final class FakeServices {
  static final Set<String> NODE_LOCAL = Set.of("bridge", "host");

  private final FakeCluster cluster;
  private final Map<String, FakeService> byId = new TreeMap<>();
  private int nextPort = 30000;

  FakeServices(FakeCluster cluster) {
    this.cluster = cluster;
  }

  Collection<FakeService> all() {
    return byId.values();
  }

  /** All of them, if there are no {@code ids}. */
  Stream<FakeService> list(List<String> ids) {
    return ids.isEmpty()
        ? all().stream()
        : ids.stream().flatMap(id -> Stream.ofNullable(byId.get(id)));
  }

  FakeService get(String id) {
    return Optional.ofNullable(byId.get(id)).orElseThrow(() -> Rejection.notFound("service", id));
  }

  FakeService create(JsonNode spec) {
    String name = spec.path("Name").asText();
    if (byId.containsKey(name)) {
      throw new Rejection(409, "service " + name + " already exists");
    }
    FakeService service = new FakeService(name, cluster.world.workload(name));
    write(service, spec);
    byId.put(name, service);
    return service;
  }

  void update(Call call) {
    FakeService service = get(call.id());
    call.requireVersion(service.version);
    write(
        service,
        call.parameter("rollback").equals("previous") ? service.previousSpec : call.body());
  }

  void remove(String id) {
    cluster.tasks.removeAll(get(id));
    byId.remove(id);
  }

  private void write(FakeService service, JsonNode posted) {
    ObjectNode spec = (ObjectNode) prune(posted.deepCopy());
    spec.withObjectProperty("Labels");
    List<String> networks = networksOf(spec);
    requireFreePorts(service, spec);
    ObjectNode before = service.endpoint;
    if (!spec.equals(service.spec)) {
      service.updatingSince = service.version;
    }
    service.previousSpec = service.spec;
    service.spec = spec;
    service.networks = networks;
    service.endpoint = allocate(service, before);
    service.template = FakeTemplate.of(service.version, spec);
    service.version++;
    service.updatedAt = cluster.time.now();
    service.updateState = "";
    service.nextBatchAt = 0;
    cluster.tasks.forgetStopping(service);
    cluster.tasks.orchestrate(service);
    if (!before.equals(service.endpoint) && !service.isGlobal() && service.replicas() == 0) {
      cluster.tasks.forgetStopping(service);
    }
  }

  /** Also puts IDs in place of the names in the spec. */
  private List<String> networksOf(ObjectNode spec) {
    List<String> networks = new ArrayList<>();
    if (spec.at("/EndpointSpec/Ports").findValuesAsText("PublishMode").contains("ingress")) {
      networks.add(
          cluster
              .overlays
              .ingress()
              .orElseThrow(
                  () ->
                      new Rejection(
                          400, "service needs ingress network, but no ingress network is present"))
              .id);
    }
    for (JsonNode attachment : spec.at("/TaskTemplate/Networks")) {
      String target = attachment.path("Target").asText();
      if (!NODE_LOCAL.contains(target)) {
        String id =
            cluster
                .overlays
                .find(target)
                .orElseThrow(() -> Rejection.notFound("network", target))
                .id;
        ((ObjectNode) attachment).put("Target", id);
        networks.add(id);
      }
    }
    return networks;
  }

  private void requireFreePorts(FakeService service, JsonNode spec) {
    for (JsonNode port : spec.at("/EndpointSpec/Ports")) {
      for (FakeService other : all()) {
        if (other != service
            && other.endpoint.path("Ports").valueStream().anyMatch(taken -> clash(port, taken))) {
          throw new Rejection(
              400,
              "port '"
                  + port.path("PublishedPort")
                  + "' is already in use by service '"
                  + other.id
                  + "'");
        }
      }
    }
  }

  private static boolean clash(JsonNode port, JsonNode taken) {
    return port.path("PublishedPort").equals(taken.path("PublishedPort"))
        && port.path("Protocol").equals(taken.path("Protocol"))
        && Stream.of(port, taken)
            .anyMatch(each -> each.path("PublishMode").asText().equals("ingress"));
  }

  /** A picked number survives only an update that keeps the count of ports. */
  private ObjectNode allocate(FakeService service, JsonNode old) {
    JsonNode asked = service.spec.at("/EndpointSpec/Ports");
    JsonNode had = old.path("Ports");
    ObjectNode endpoint = Trees.object();
    ArrayNode ports = endpoint.putArray("Ports");
    for (int i = 0; i < asked.size(); i++) {
      ObjectNode port = ports.addObject().setAll((ObjectNode) asked.get(i));
      if (!port.has("PublishedPort")) {
        port.put(
            "PublishedPort",
            had.size() == asked.size() ? had.get(i).path("PublishedPort").asInt() : nextPort++);
      }
    }
    endpoint.set(
        "VirtualIPs", Trees.array(service.networks.stream().map(id -> virtualIp(id, old))));
    return endpoint;
  }

  private JsonNode virtualIp(String networkId, JsonNode old) {
    return old.path("VirtualIPs")
        .valueStream()
        .filter(address -> address.path("NetworkID").asText().equals(networkId))
        .findFirst()
        .orElseGet(
            () ->
                Trees.object()
                    .put("NetworkID", networkId)
                    .put("Addr", cluster.overlays.find(networkId).orElseThrow().nextAddress()));
  }

  /** Docker leaves empty values out of what it returns. */
  private static JsonNode prune(JsonNode tree) {
    tree.forEach(FakeServices::prune);
    if (tree instanceof ObjectNode object) {
      object.properties().removeIf(entry -> isEmpty(entry.getKey(), entry.getValue()));
    }
    return tree;
  }

  private static boolean isEmpty(String key, JsonNode value) {
    if (value.isContainerNode()) {
      return value.isEmpty() && (value.isArray() || key.equals("DriverOpts"));
    }
    return value.isNull()
        || value.asText().isEmpty()
        || (value.isNumber() && value.asDouble() == 0 && !key.equals("Replicas"));
  }
}
