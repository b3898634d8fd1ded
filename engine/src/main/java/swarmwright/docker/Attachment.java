package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import swarmwright.json.Json;

/** A network in a service's spec. Journals store it. */
public record Attachment(String target, List<String> aliases, Map<String, String> driverOptions) {
  static Attachment of(JsonNode raw) {
    return new Attachment(
        Json.text(raw, "/Target"),
        Json.each(raw.path("Aliases"), JsonNode::asText),
        Json.textMap(raw.path("DriverOpts")));
  }

  ObjectNode toJson() {
    ObjectNode json = Json.object().put("Target", target);
    aliases.forEach(json.putArray("Aliases")::add);
    return json.set("DriverOpts", Json.object(driverOptions));
  }
}
