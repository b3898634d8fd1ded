package swarmwright.docker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import swarmwright.json.Json;

/** A swarm's configs. */
public final class Configs {
  private final Api api;

  Configs(Api api) {
    this.api = api;
  }

  public Optional<Config> named(String name) {
    return api.list("/configs?" + Api.filter("name", name), Config::of).stream()
        .filter(config -> config.name().equals(name))
        .findFirst();
  }

  /** Fails as a conflict if the name is taken. */
  public void create(String name, Map<String, String> labels, String text) {
    api.post(
        "/configs/create",
        spec(name, labels).put("Data", Base64.getEncoder().encodeToString(text.getBytes(UTF_8))));
  }

  /** Fails as transient if the config has changed since it was read. */
  public void relabel(Config config, Map<String, String> labels) {
    api.post(
        "/configs/" + Api.escape(config.id()) + "/update?version=" + config.version(),
        spec(config.name(), labels));
  }

  public void remove(Config config) {
    api.delete("/configs/" + Api.escape(config.id()));
  }

  private static ObjectNode spec(String name, Map<String, String> labels) {
    return Json.object().put("Name", name).set("Labels", Json.object(labels));
  }
}
