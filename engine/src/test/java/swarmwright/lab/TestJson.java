package swarmwright.lab;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;

/** JSON for tests, which may write it with single quotes and bare keys. */
public final class TestJson {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private TestJson() {}

  public static JsonNode parse(String text) {
    try {
      return MAPPER.readTree(text);
    } catch (IOException e) {
      throw new AssertionError("Not one JSON value: " + text, e);
    }
  }

  public static ObjectNode object(String text) {
    return (ObjectNode) parse(text);
  }

  /** A request that asks for a diff, with {@code docker_host} unless {@code args} has one. */
  /** Each scalar, null and empty container, by its JSON pointer. */
  public static Map<String, String> leaves(JsonNode tree) {
    Map<String, String> leaves = new TreeMap<>();
    collect("", tree, leaves);
    return leaves;
  }

  private static void collect(String pointer, JsonNode tree, Map<String, String> leaves) {
    if (tree.isEmpty()) {
      leaves.put(pointer, tree.toString());
    }
    tree.properties()
        .forEach(entry -> collect(pointer + "/" + entry.getKey(), entry.getValue(), leaves));
    for (int i = 0; tree.has(i); i++) {
      collect(pointer + "/" + i, tree.get(i), leaves);
    }
  }

  public static String request(String module, String args, String host, boolean checkMode) {
    ObjectNode request = object("{diff: true}").put("module", module).put("check_mode", checkMode);
    ObjectNode options = object("{}").put("docker_host", host);
    options.setAll(object(args));
    return request.set("args", options).toString();
  }
}
