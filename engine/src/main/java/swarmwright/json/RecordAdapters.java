package swarmwright.json;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gson adapters for records. An empty Optional is written as null, and a member of a sealed
 * interface is written with its {@code kind}. A record with a missing component is rejected.
 */
final class RecordAdapters implements TypeAdapterFactory {
  private static final String KIND = "kind";
  private static final Pattern WORD_START = Pattern.compile("(?<=.)(?=[A-Z])");

  @Override
  public <T> @Nullable TypeAdapter<T> create(Gson gson, TypeToken<T> token) {
    Class<? super T> type = token.getRawType();
    if (type == Optional.class && token.getType() instanceof ParameterizedType optional) {
      Type inner = optional.getActualTypeArguments()[0];
      return adapter(
          gson,
          value -> gson.toJsonTree(((Optional<?>) value).orElse(null), inner),
          json -> json.isJsonNull() ? Optional.empty() : Optional.of(gson.fromJson(json, inner)));
    }
    if (hasKinds(type)) {
      Map<String, Class<?>> members = new ConcurrentHashMap<>();
      return adapter(
          gson,
          gson::toJsonTree,
          json ->
              gson.fromJson(
                  json,
                  members.computeIfAbsent(
                      String.valueOf(json.getAsJsonObject().get(KIND)),
                      kind -> member(type, kind))));
    }
    if (type.isEnum() && Word.class.isAssignableFrom(type)) {
      return adapter(
          gson,
          value -> new JsonPrimitive(((Word) value).word()),
          json ->
              Stream.of(type.getEnumConstants())
                  .filter(each -> ((Word) each).word().equals(json.getAsString()))
                  .findFirst()
                  .orElseThrow(() -> new JsonParseException("unknown value " + json)));
    }
    if (!type.isRecord()) {
      return null;
    }
    TypeAdapter<T> plain = gson.getDelegateAdapter(this, token);
    Map<String, Class<?>> components = new LinkedHashMap<>();
    for (RecordComponent component : type.getRecordComponents()) {
      components.put(keyOf(component, component.getName()), component.getType());
    }
    boolean hasKind = Stream.of(type.getInterfaces()).anyMatch(RecordAdapters::hasKinds);
    return adapter(
        gson,
        value -> {
          JsonObject json = plain.toJsonTree(value).getAsJsonObject();
          if (hasKind) {
            json.addProperty(KIND, Documents.kindOf(value));
          }
          return json;
        },
        json -> plain.fromJsonTree(requireComponents(components, json.getAsJsonObject())));
  }

  static String snakeCase(String name) {
    return WORD_START.matcher(name).replaceAll("_").toLowerCase(Locale.ROOT);
  }

  static String keyOf(AnnotatedElement component, String name) {
    StoredAs stored = component.getAnnotation(StoredAs.class);
    return stored == null ? snakeCase(name) : stored.value();
  }

  private static boolean hasKinds(Class<?> type) {
    return type.isInterface()
        && (type.isSealed()
            || type.isAnnotationPresent(Kinds.Open.class)
            || Stream.of(type.getInterfaces()).anyMatch(RecordAdapters::hasKinds));
  }

  private static Class<?> member(Class<?> family, String kind) {
    List<Class<?>> listed =
        family.isSealed()
            ? List.of(family)
            : ServiceLoader.load(Kinds.class).findFirst().orElseThrow().all();
    return listed.stream()
        .filter(family::isAssignableFrom)
        .flatMap(
            each -> each.isSealed() ? Stream.of(each.getPermittedSubclasses()) : Stream.of(each))
        .filter(each -> kind.equals('"' + snakeCase(each.getSimpleName()) + '"'))
        .findFirst()
        .orElseThrow(() -> new JsonParseException("unknown kind " + kind));
  }

  private static JsonObject requireComponents(Map<String, Class<?>> components, JsonObject json) {
    components.forEach(
        (key, type) -> {
          if (type == Optional.class) {
            json.asMap().putIfAbsent(key, JsonNull.INSTANCE);
          } else if (!type.isPrimitive() && (!json.has(key) || json.get(key).isJsonNull())) {
            throw new JsonParseException("no " + key);
          }
        });
    return json;
  }

  private static <T> TypeAdapter<T> adapter(
      Gson gson, Function<T, JsonElement> writer, Function<JsonElement, Object> reader) {
    TypeAdapter<JsonElement> elements = gson.getAdapter(JsonElement.class);
    return new TypeAdapter<>() {
      @Override
      public void write(JsonWriter out, @Nullable T value) throws IOException {
        elements.write(out, value == null ? JsonNull.INSTANCE : writer.apply(value));
      }

      @Override
      @SuppressWarnings("unchecked") // Each reader makes the type that its adapter was created for.
      public T read(JsonReader in) throws IOException {
        return (T) reader.apply(elements.read(in));
      }
    };
  }
}
