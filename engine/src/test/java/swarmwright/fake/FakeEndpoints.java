package swarmwright.fake;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** What is attached to each of one daemon's networks, under the keys that an inspect shows. */
final class FakeEndpoints {
  private final Map<String, Map<String, ObjectNode>> byNetwork = new HashMap<>();
  private int created;

  Map<String, ObjectNode> on(FakeNetwork network) {
    return byNetwork.computeIfAbsent(network.id, unused -> new TreeMap<>());
  }

  void add(FakeNetwork network, String key, String name, String address) {
    on(network)
        .put(
            key,
            Trees.object()
                .put("Name", name)
                .put("EndpointID", "endpoint" + ++created)
                .put("IPv4Address", address));
  }

  boolean hasContainers(FakeNetwork network) {
    return on(network).keySet().stream().anyMatch(key -> key.matches("[0-9a-f]{64}"));
  }

  boolean isTaken(FakeNetwork network, String address) {
    return on(network).values().stream()
        .anyMatch(endpoint -> endpoint.path("IPv4Address").asText().equals(address));
  }

  void removeNamed(FakeNetwork network, String name) {
    if (!on(network).values().removeIf(endpoint -> endpoint.path("Name").asText().equals(name))) {
      throw Rejection.notFound("endpoint", name);
    }
  }

  void removeEverywhere(String key) {
    byNetwork.values().forEach(endpoints -> endpoints.remove(key));
  }

  void clear(FakeNetwork network) {
    byNetwork.remove(network.id);
  }
}
