package swarmwright.fake;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import swarmwright.lab.TestJson;

/** One request to a fake daemon. */
record Call(String method, List<String> segments, String query, JsonNode body) {
  private static final Set<String> WITH_IDS =
      Set.of(
          "networks",
          "containers",
          "images",
          "nodes",
          "services",
          "configs",
          "distribution",
          "volumes",
          "system");

  /** {@code line} is a method and a path, such as "GET /nodes". */
  static Call parse(String line, JsonNode body) {
    String[] words = line.split(" /|\\?", 3);
    return new Call(
        words[0],
        List.of(words[1].split("/", -1)),
        words.length > 2 ? URLDecoder.decode(words[2], UTF_8) : "",
        body);
  }

  /** The object that the path names; empty if it names none. */
  String id() {
    return segments.size() > 1
            && WITH_IDS.contains(segments.get(0))
            && !Set.of("create", "json", "load").contains(segments.get(1))
        ? URLDecoder.decode(segments.get(1), UTF_8)
        : "";
  }

  /** Such as "POST networks/ID/connect". */
  String route() {
    List<String> shape = new ArrayList<>(segments);
    if (!id().isEmpty()) {
      shape.set(1, "ID");
    }
    return method + " " + String.join("/", shape);
  }

  String parameter(String name) {
    return Stream.of(query.split("&", -1))
        .filter(pair -> pair.startsWith(name + "="))
        .map(pair -> pair.substring(name.length() + 1))
        .findFirst()
        .orElse("");
  }

  /** The values of one key of the parameter "filters". */
  List<String> filter(String key) {
    String filters = parameter("filters");
    return filters.isEmpty()
        ? List.of()
        : TestJson.parse(filters).path(key).valueStream().map(JsonNode::asText).toList();
  }

  boolean flag(String name) {
    return Set.of("true", "1").contains(parameter(name));
  }

  void requireVersion(int current) {
    if (!parameter("version").equals(String.valueOf(current))) {
      throw new Rejection(500, "rpc error: code = Unknown desc = update out of sequence");
    }
  }
}
