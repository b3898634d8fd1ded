package swarmwright.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.PrettyPrinter;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** JSON trees through Jackson's streaming API: an ObjectMapper would add a third to start-up. */
public final class Json {
  private static final JsonFactory STREAMS = new JsonFactory();
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private Json() {}

  /**
   * Reads one value that a person may have typed.
   *
   * @throws IOException also for a repeated key, and for nesting deeper than {@code maxDepth}
   */
  public static JsonNode parse(byte[] text, int maxDepth) throws IOException {
    try (JsonParser parser =
        JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(
                StreamReadConstraints.builder().maxNestingDepth(maxDepth).build())
            .build()
            .createParser(text)) {
      JsonNode value = parser.nextToken() == null ? NODES.missingNode() : tree(parser);
      if (parser.nextToken() != null) {
        throw new JsonParseException(parser, "text follows the value");
      }
      return value;
    }
  }

  /** Reads what this program wrote. */
  public static JsonNode read(String text) {
    try {
      return read(new ByteArrayInputStream(text.getBytes(UTF_8)));
    } catch (IOException e) {
      throw new IllegalArgumentException("not JSON", e);
    }
  }

  public static ObjectNode object() {
    return NODES.objectNode();
  }

  public static ObjectNode object(Map<String, String> entries) {
    ObjectNode object = object();
    entries.forEach(object::put);
    return object;
  }

  /** An empty body reads as a missing node. */
  public static JsonNode read(InputStream body) throws IOException {
    try (JsonParser parser = STREAMS.createParser(body)) {
      return parser.nextToken() == null ? NODES.missingNode() : tree(parser);
    }
  }

  /** Reads an array an element at a time, so that a long list is never held as one tree. */
  public static <T> List<T> readEach(InputStream body, Function<JsonNode, T> view)
      throws IOException {
    List<T> views = new ArrayList<>();
    try (JsonParser parser = STREAMS.createParser(body)) {
      if (parser.nextToken() == JsonToken.START_ARRAY) {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          views.add(view.apply(tree(parser)));
        }
      }
    }
    return views;
  }

  private static JsonNode tree(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        ObjectNode object = object();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
          String key = parser.currentName();
          parser.nextToken();
          object.set(key, tree(parser));
        }
        yield object;
      }
      case START_ARRAY -> {
        ArrayNode array = NODES.arrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(tree(parser));
        }
        yield array;
      }
      case VALUE_STRING -> NODES.textNode(parser.getText());
      case VALUE_NUMBER_INT ->
          parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
              ? NODES.numberNode(parser.getBigIntegerValue())
              : NODES.numberNode(parser.getLongValue());
      // Digits stay as they were written: api_version 1.40 is not 1.4.
      case VALUE_NUMBER_FLOAT -> NODES.numberNode(parser.getDecimalValue());
      case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
      default -> NODES.nullNode();
    };
  }

  /** For a file that people edit. */
  public static String pretty(JsonNode tree) {
    Separators separators =
        Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER);
    PrettyPrinter layout =
        new DefaultPrettyPrinter(separators)
            .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
    return new String(write(tree, layout), UTF_8) + "\n";
  }

  public static byte[] write(JsonNode tree) {
    return write(tree, null);
  }

  private static byte[] write(JsonNode tree, @Nullable PrettyPrinter layout) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = STREAMS.createGenerator(bytes).setPrettyPrinter(layout);
        JsonParser in = tree.traverse()) {
      in.nextToken();
      out.copyCurrentStructure(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** The tree as maps, lists and scalars, fit for a result. */
  public static @Nullable Object plain(JsonNode tree) {
    if (tree.isObject()) {
      Map<String, @Nullable Object> map = new LinkedHashMap<>();
      tree.properties().forEach(entry -> map.put(entry.getKey(), plain(entry.getValue())));
      return map;
    }
    if (tree.isArray()) {
      List<@Nullable Object> list = new ArrayList<>();
      tree.forEach(element -> list.add(plain(element)));
      return list;
    }
    if (tree.isBoolean()) {
      return tree.booleanValue();
    }
    return tree.isNumber() ? tree.numberValue() : tree.textValue();
  }

  /** The text at a JSON pointer, or "" if there is none. */
  public static String text(JsonNode tree, String pointer) {
    return tree.at(pointer).asText("");
  }

  public static Map<String, String> textMap(JsonNode object) {
    Map<String, String> map = new TreeMap<>();
    object.properties().forEach(entry -> map.put(entry.getKey(), entry.getValue().asText("")));
    return map;
  }

  public static <T> List<T> each(JsonNode array, Function<JsonNode, T> view) {
    return array.valueStream().map(view).toList();
  }
}
