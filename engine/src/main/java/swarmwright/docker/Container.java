package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import swarmwright.json.Json;
import swarmwright.json.Word;

/**
 * A container, as a list shows it.
 *
 * @param networks the ID of each network that it is set to use, by name; the ID is empty if it
 *     never ran
 * @param networkMode the network that it was created on
 */
public record Container(
    String id,
    String name,
    String imageId,
    ContainerState state,
    Map<String, String> labels,
    Map<String, String> networks,
    String networkMode) {
  /** On every image, container, service and network that a detour or a survey makes. */
  public static final String OWN_LABEL = "swarmwright.detour";

  static Container of(JsonNode raw) {
    Map<String, String> networks = new TreeMap<>();
    raw.at("/NetworkSettings/Networks")
        .properties()
        .forEach(entry -> networks.put(entry.getKey(), Json.text(entry.getValue(), "/NetworkID")));
    // Legacy links add names such as /web/db.
    String name =
        Json.each(raw.path("Names"), JsonNode::asText).stream()
            .filter(each -> each.lastIndexOf('/') == 0)
            .findFirst()
            .orElse("/")
            .substring(1);
    return new Container(
        Json.text(raw, "/Id"),
        name,
        Json.text(raw, "/ImageID"),
        Word.of(Json.text(raw, "/State"), ContainerState.CREATED),
        Json.textMap(raw.path("Labels")),
        networks,
        Json.text(raw, "/HostConfig/NetworkMode"));
  }

  /** Whether it is set to use the network, running or not. */
  public boolean isOn(Network network) {
    return keyOf(network).isPresent();
  }

  /** Its key for the network in {@link #networks}. */
  public Optional<String> keyOf(Network network) {
    return networks.entrySet().stream()
        .filter(entry -> Endpoints.refersTo(entry.getKey(), entry.getValue(), network))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** Returns a copy with only Swarm's labels, since the user's labels may hold secrets. */
  public Container withoutOwnLabels() {
    Map<String, String> kept = new TreeMap<>(labels);
    kept.keySet().removeIf(key -> !key.startsWith("com.docker.swarm."));
    return new Container(id, name, imageId, state, kept, networks, networkMode);
  }

  /** Empty unless it is a task. */
  public String serviceId() {
    return labels.getOrDefault("com.docker.swarm.service.id", "");
  }

  public boolean isTask() {
    return labels.containsKey("com.docker.swarm.task.id");
  }

  /**
   * Returns the service's name if this is a replicated task, which Swarm would restart on another
   * node. Such a task has a slot number in its name.
   */
  public Optional<String> replicatedService() {
    return Optional.ofNullable(labels.get("com.docker.swarm.service.name"))
        .filter(service -> name.matches(Pattern.quote(service) + "\\.\\d+\\.[^.]+"));
  }

  /** Running, paused or between restarts. */
  public boolean isUp() {
    return state.isUp();
  }
}
