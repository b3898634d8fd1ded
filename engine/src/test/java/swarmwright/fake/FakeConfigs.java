package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The swarm's configs: a name is unique, and only the labels can change. */
final class FakeConfigs {
  private static final int MAX_BYTES = 500 * 1024;

  private final FakeCluster cluster;
  private final Map<String, ObjectNode> byName = new TreeMap<>();

  FakeConfigs(FakeCluster cluster) {
    this.cluster = cluster;
  }

  Stream<ObjectNode> list() {
    return byName.values().stream();
  }

  ObjectNode get(String idOrName) {
    return Optional.ofNullable(byName.get(idOrName))
        .or(() -> list().filter(config -> config.path("ID").asText().equals(idOrName)).findFirst())
        .orElseThrow(() -> Rejection.notFound("config", idOrName));
  }

  String create(JsonNode spec) {
    String name = spec.path("Name").asText();
    int size = Base64.getDecoder().decode(spec.path("Data").asText()).length;
    if (size == 0 || size >= MAX_BYTES) {
      throw new Rejection(400, "config data must be larger than 0 and less than 512000 bytes");
    }
    if (byName.containsKey(name)) {
      throw new Rejection(409, "config " + name + " already exists");
    }
    String id = cluster.world.nextId("config");
    byName.put(name, Trees.stored(id, 1, cluster.time.now()).set("Spec", spec.deepCopy()));
    return id;
  }

  void update(Call call) {
    ObjectNode config = get(call.id());
    int version = config.at("/Version/Index").asInt();
    call.requireVersion(version);
    if (call.body().hasNonNull("Data")
        && !call.body().path("Data").equals(config.at("/Spec/Data"))) {
      throw new Rejection(400, "only updates to Labels are allowed");
    }
    config.setAll(Trees.stored(config.path("ID").asText(), version + 1, cluster.time.now()));
    config.withObjectProperty("Spec").set("Labels", Trees.copy(call.body().path("Labels")));
  }

  void remove(String id) {
    byName.remove(get(id).at("/Spec/Name").asText());
  }
}
