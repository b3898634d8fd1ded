package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.json.Json;

/** The costlier reads: a verbose network inspect, and the images' labels. */
public final class Inspections {
  /** A network with its endpoints and peers, and the backends that this node knows on it. */
  public record Detail(Network network, List<Backend> backends) {}

  private final Api api;

  public Inspections(Docker docker) {
    this.api = docker.api();
  }

  public Optional<Detail> network(String id) {
    return api.find("/networks/" + Api.escape(id) + "?verbose=true")
        .map(Network::new)
        .filter(network -> network.id().equals(id))
        .map(network -> new Detail(network, backends(network)));
  }

  /** The path of a container's network namespace; empty if it has none, or is gone. */
  public String namespaceOf(String containerId) {
    return api.container(containerId)
        .map(raw -> Json.text(raw, "/NetworkSettings/SandboxKey"))
        .orElse("");
  }

  /** The labels of every image that has some, by image ID. */
  public Map<String, Map<String, String>> imageLabels() {
    Map<String, Map<String, String>> labels = new HashMap<>();
    api
        .list(
            "/images/json?all=true",
            raw -> Map.entry(Json.text(raw, "/Id"), Json.textMap(raw.path("Labels"))))
        .stream()
        .filter(image -> !image.getValue().isEmpty())
        .forEach(image -> labels.put(image.getKey(), image.getValue()));
    return labels;
  }

  private static List<Backend> backends(Network network) {
    List<Backend> backends = new ArrayList<>();
    for (Map.Entry<String, JsonNode> service : network.raw().path("Services").properties()) {
      // The service without a name lists endpoints that are not backends, such as standalone
      // containers.
      if (!service.getKey().isEmpty()) {
        for (JsonNode task : service.getValue().path("Tasks")) {
          String name = Json.text(task, "/Name");
          String address = Json.text(task, "/EndpointIP");
          String host = Json.text(task, "/Info/Host IP");
          backends.add(new Backend(network.id(), service.getKey(), name, address, host));
        }
      }
    }
    return backends;
  }
}
