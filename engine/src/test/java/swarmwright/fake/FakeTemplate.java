package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a service's tasks are made from, at one version of its spec.
 *
 * @param rest the task spec without its placement, as text that is quick to compare
 * @param ports the allocated ports, likewise
 */
record FakeTemplate(JsonNode spec, String rest, String ports) {
  private static final Pattern CONSTRAINT = Pattern.compile("\\s*(\\S+?)\\s*(==|!=)\\s*(.*?)\\s*");

  static FakeTemplate of(JsonNode spec, JsonNode ports) {
    return new FakeTemplate(
        spec, Trees.copy(spec).without("Placement").toString(), ports.toString());
  }

  JsonNode placement() {
    return spec.path("Placement");
  }

  boolean holdsHostPort() {
    return ports.contains("\"host\"");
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
