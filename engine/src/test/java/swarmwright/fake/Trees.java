package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.stream.Stream;

/** Builds the fake's JSON. */
final class Trees {
  private Trees() {}

  static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  static ArrayNode array(Stream<? extends JsonNode> elements) {
    return JsonNodeFactory.instance.arrayNode().addAll(elements.map(JsonNode.class::cast).toList());
  }

  /** A copy of {@code tree}, or an empty object if it is none. */
  static ObjectNode copy(JsonNode tree) {
    return tree instanceof ObjectNode object ? object.deepCopy() : object();
  }

  /** The start of one of the swarm's objects. */
  static ObjectNode stored(String id, int version, Instant updatedAt) {
    ObjectNode stored = object().put("ID", id).put("UpdatedAt", updatedAt.toString());
    stored.putObject("Version").put("Index", version);
    return stored;
  }
}
