package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import swarmwright.json.Json;

/**
 * A port of a service. Journals store it.
 *
 * @param published 0 if Docker is to pick one
 */
public record Port(String name, String protocol, int target, int published, String mode) {
  static Port of(JsonNode raw) {
    return new Port(
        Json.text(raw, "/Name"),
        raw.path("Protocol").asText("tcp"),
        raw.path("TargetPort").asInt(),
        raw.path("PublishedPort").asInt(),
        raw.path("PublishMode").asText("ingress"));
  }

  public boolean usesIngress() {
    return mode.equals("ingress");
  }

  public boolean clashesWith(Port other) {
    return published != 0 && published == other.published && protocol.equals(other.protocol);
  }

  ObjectNode toJson() {
    return Json.object()
        .put("Name", name)
        .put("Protocol", protocol)
        .put("TargetPort", target)
        .put("PublishedPort", published)
        .put("PublishMode", mode);
  }

  @Override
  public String toString() {
    return published + "/" + protocol;
  }
}
