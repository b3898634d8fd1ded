package swarmwright.docker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Base64;
import java.util.Map;
import swarmwright.json.Json;

/** A swarm config that holds text. */
public record Config(
    String id, long version, String name, Map<String, String> labels, String text) {
  static Config of(JsonNode raw) {
    return new Config(
        Json.text(raw, "/ID"),
        raw.at("/Version/Index").asLong(),
        Json.text(raw, "/Spec/Name"),
        Json.textMap(raw.at("/Spec/Labels")),
        new String(Base64.getDecoder().decode(Json.text(raw, "/Spec/Data")), UTF_8));
  }
}
