package swarmwright.json;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What Gson lacks: an empty Optional is null, a member of a sealed interface carries its {@code
 * kind}, and a record that lacks a part is rejected, so that no null gets in.
 */
final class RecordAdapters implements TypeAdapterFactory {
  private static final String KIND = "kind";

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
    if (type.isInterface() && type.isSealed()) {
      return adapter(gson, gson::toJsonTree, json -> gson.fromJson(json, member(type, json)));
    }
    if (!type.isRecord()) {
      return null;
    }
    TypeAdapter<T> plain = gson.getDelegateAdapter(this, token);
    boolean hasKind = Stream.of(type.getInterfaces()).anyMatch(Class::isSealed);
    return adapter(
        gson,
        value -> {
          JsonObject json = plain.toJsonTree(value).getAsJsonObject();
          if (hasKind) {
            json.addProperty(KIND, Documents.kindOf(value));
          }
          return json;
        },
        json -> plain.fromJsonTree(whole(type, json.getAsJsonObject())));
  }

  static String snakeCase(String name) {
    return name.replaceAll("(?<=.)(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
  }

  private static Class<?> member(Class<?> sealed, JsonElement json) {
    String kind = String.valueOf(json.getAsJsonObject().get(KIND));
    return Stream.of(sealed.getPermittedSubclasses())
        .filter(each -> kind.equals('"' + snakeCase(each.getSimpleName()) + '"'))
        .findFirst()
        .orElseThrow(() -> new JsonParseException("unknown kind " + kind));
  }

  private static JsonObject whole(Class<?> type, JsonObject json) {
    for (RecordComponent part : type.getRecordComponents()) {
      String key = snakeCase(part.getName());
      if (part.getType() == Optional.class) {
        json.asMap().putIfAbsent(key, JsonNull.INSTANCE);
      } else if (!part.getType().isPrimitive() && (!json.has(key) || json.get(key).isJsonNull())) {
        throw new JsonParseException("no " + key);
      }
    }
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
