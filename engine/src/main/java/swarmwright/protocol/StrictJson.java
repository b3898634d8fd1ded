package swarmwright.protocol;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads JSON into maps and lists. A repeated key is ambiguous and refused; a null is left out. */
final class StrictJson {
  static final int MAX_DEPTH = 32;

  private StrictJson() {}

  static Map<String, Object> object(String text) throws IOException {
    JsonReader reader = new JsonReader(new StringReader(text));
    reader.setStrictness(Strictness.STRICT);
    if (reader.peek() != JsonToken.BEGIN_OBJECT) {
      throw new Failure(RequestCode.MALFORMED_REQUEST, "The request must be one JSON object.");
    }
    Map<String, Object> object = members(reader, 1);
    if (reader.peek() != JsonToken.END_DOCUMENT) {
      throw new IOException("text follows the object");
    }
    return object;
  }

  private static Optional<Object> value(JsonReader reader, int depth) throws IOException {
    if (depth > MAX_DEPTH) {
      throw new Failure(
          RequestCode.REQUEST_TOO_LARGE,
          "The request is nested more than " + MAX_DEPTH + " levels deep.");
    }
    return switch (reader.peek()) {
      case BEGIN_OBJECT -> Optional.of(members(reader, depth));
      case BEGIN_ARRAY -> Optional.of(elements(reader, depth));
      case BOOLEAN -> Optional.of(reader.nextBoolean());
      case NULL -> {
        reader.nextNull();
        yield Optional.empty();
      }
      // Numbers stay as they were typed: api_version 1.40 is not 1.4.
      default -> Optional.of(reader.nextString());
    };
  }

  private static Map<String, Object> members(JsonReader reader, int depth) throws IOException {
    Map<String, Object> members = new LinkedHashMap<>();
    Set<String> seen = new HashSet<>();
    reader.beginObject();
    while (reader.hasNext()) {
      String key = reader.nextName();
      if (!seen.add(key)) {
        throw new Failure(
            RequestCode.MALFORMED_REQUEST,
            "The key " + Spelling.quote(key) + " is given twice. Keep one.");
      }
      value(reader, depth + 1).ifPresent(value -> members.put(key, value));
    }
    reader.endObject();
    return members;
  }

  private static List<Object> elements(JsonReader reader, int depth) throws IOException {
    List<Object> elements = new ArrayList<>();
    reader.beginArray();
    while (reader.hasNext()) {
      value(reader, depth + 1).ifPresent(elements::add);
    }
    reader.endArray();
    return elements;
  }
}
