package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a service's tasks are made from, at one version of its spec.
 *
 * @param rest the task spec without its placement
 * @param ports as the spec asks for them
 */
record FakeTemplate(int version, JsonNode spec, JsonNode rest, JsonNode ports) {
  private static final Pattern CONSTRAINT = Pattern.compile("\\s*(\\S+?)\\s*(==|!=)\\s*(.*?)\\s*");

  static FakeTemplate of(int version, JsonNode service) {
    JsonNode spec = service.path("TaskTemplate");
    return new FakeTemplate(
        version, spec, Trees.copy(spec).without("Placement"), service.at("/EndpointSpec/Ports"));
  }

  JsonNode placement() {
    return spec.path("Placement");
  }

  /** The share of a node that a task takes, in percent, of each resource and port. */
  Map<String, Long> claims() {
    Map<String, Long> claims = new HashMap<>();
    JsonNode reserved = spec.at("/Resources/Reservations");
    for (String kind : List.of("MemoryBytes", "NanoCPUs", "Value")) {
      reserved.findValues(kind).forEach(amount -> claims.put(kind, amount.asLong()));
    }
    ports
        .valueStream()
        .filter(port -> port.path("PublishMode").asText().equals("host"))
        .forEach(port -> claims.put("port " + port.path("PublishedPort"), 100L));
    return claims;
  }

  boolean allows(FakeNode node) {
    for (JsonNode constraint : placement().path("Constraints")) {
      Matcher rule = CONSTRAINT.matcher(constraint.asText());
      if (!rule.matches()
          || rule.group(3).equalsIgnoreCase(value(node, rule.group(1)))
              != rule.group(2).equals("==")) {
        return false;
      }
    }
    return true;
  }

  /**
   * Whether a task of {@code old} has to be replaced. One whose spec differs in placement alone,
   * and whose node still fits, is kept without a look at the ports.
   */
  boolean outdates(FakeTemplate old, FakeNode node) {
    if (version == old.version) {
      return false;
    }
    if (!rest.equals(old.rest)) {
      return true;
    }
    return placement().equals(old.placement())
        ? !ports.equals(old.ports)
        : node == null || !allows(node);
  }

  private static String value(FakeNode node, String key) {
    return switch (key) {
      case "node.id" -> node.id;
      case "node.hostname" -> node.daemon.hostname();
      case "node.role" -> node.inRaft ? "manager" : "worker";
      case "node.platform.os" -> "linux";
      default -> node.spec.path("Labels").path(key.replace("node.labels.", "")).asText();
    };
  }
}
