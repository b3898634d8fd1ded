package swarmwright.json;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import org.jspecify.annotations.Nullable;

/** Records as JSON with snake_case keys: results, plans, journals and nodes' reports. */
public final class Documents {
  private static final Gson GSON =
      new GsonBuilder()
          .serializeNulls()
          .disableHtmlEscaping()
          .setFieldNamingStrategy(field -> RecordAdapters.keyOf(field, field.getName()))
          .registerTypeAdapterFactory(new RecordAdapters())
          .create();

  private Documents() {}

  public static String write(Object document) {
    return GSON.toJson(document);
  }

  /** Throws IllegalArgumentException if the text is not a whole {@code type}. */
  public static <T> T read(String text, Class<T> type) {
    return bind(Json.plain(Json.read(text)), type);
  }

  /** As {@link #read}, from maps, lists and scalars. */
  public static <T> T bind(@Nullable Object document, Class<T> type) {
    try {
      return GSON.fromJson(GSON.toJsonTree(document), type);
    } catch (JsonParseException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** Returns the {@code kind} that identifies a record's type in a document. */
  public static String kindOf(Object record) {
    return RecordAdapters.snakeCase(record.getClass().getSimpleName());
  }
}
