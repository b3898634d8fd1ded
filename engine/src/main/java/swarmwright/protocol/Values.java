package swarmwright.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import swarmwright.json.Json;

/** Turns values, as people type them, into typed ones. The rules are Ansible's. */
final class Values {
  private static final Set<String> YES = Set.of("true", "yes", "on", "y", "t", "1");
  private static final Set<String> NO = Set.of("false", "no", "off", "n", "f", "0");

  private Values() {}

  static String verbatim(Object value) {
    if (value instanceof Map || value instanceof List) {
      throw new IllegalArgumentException("must be a single value, not a list or a mapping.");
    }
    return value.toString();
  }

  /** Text that is pasted from a page often ends in a no-break space, which strip keeps. */
  static String text(Object value) {
    return verbatim(value)
        .replace('\u00a0', ' ')
        .replace('\u2007', ' ')
        .replace('\u202f', ' ')
        .strip();
  }

  static boolean flag(Object value) {
    String word = text(value).toLowerCase(Locale.ROOT);
    if (!YES.contains(word) && !NO.contains(word)) {
      throw new IllegalArgumentException(
          "must be true or false, not " + Suggestions.quote(value) + ".");
    }
    return YES.contains(word);
  }

  static int integer(Object value) {
    Matcher whole = Pattern.compile("([-+]?\\d{1,9})(\\.0{1,2})?").matcher(text(value));
    if (!whole.matches()) {
      throw new IllegalArgumentException(
          "must be a whole number of at most 9 digits, not " + Suggestions.quote(value) + ".");
    }
    return Integer.parseInt(whole.group(1));
  }

  static String choice(Object value, List<String> choices) {
    String word = text(value).toLowerCase(Locale.ROOT);
    if (!choices.contains(word)) {
      throw new IllegalArgumentException(
          "cannot be " + Suggestions.quote(value) + ". " + Suggestions.hint(word, choices));
    }
    return word;
  }

  static List<Object> list(Object value) {
    if (value instanceof List<?> list) {
      return list.stream().filter(Objects::nonNull).<Object>map(item -> item).toList();
    }
    if (value instanceof Map) {
      throw new IllegalArgumentException("must be a list, not a mapping.");
    }
    return Stream.of(text(value).split(",", -1))
        .filter(part -> !part.isBlank())
        .<Object>map(String::strip)
        .toList();
  }

  /** A mapping, or the two forms that Ansible takes for one: JSON text and {@code k=v, k=v}. */
  static Map<String, Object> mapping(Object value) {
    Map<String, Object> entries = new LinkedHashMap<>();
    if (value instanceof Map<?, ?> map) {
      map.forEach((key, entry) -> entries.put(key.toString(), entry));
    } else if (value instanceof String text && text.strip().startsWith("{")) {
      try {
        return mapping(
            Objects.requireNonNull(
                Json.plain(Json.parse(text.getBytes(UTF_8), Request.MAX_DEPTH))));
      } catch (IOException e) {
        throw new IllegalArgumentException("must be a mapping, and is not valid JSON.", e);
      }
    } else if (value instanceof String text && text.contains("=")) {
      for (String pair : text.strip().split("[,\\s]+", -1)) {
        String[] parts = pair.split("=", 2);
        if (parts.length < 2) {
          throw new IllegalArgumentException(
              "must be a mapping, or key=value pairs without spaces.");
        }
        entries.put(parts[0], parts[1]);
      }
    } else {
      throw new IllegalArgumentException("must be a mapping.");
    }
    return entries;
  }

  /** A key without a value is unset, unless it is one of the {@code switches}. */
  static Map<String, String> textMapping(Object value, Set<String> switches) {
    Map<String, String> entries = new LinkedHashMap<>();
    for (Map.Entry<String, Object> pair : mapping(value).entrySet()) {
      String key = pair.getKey();
      Object entry = pair.getValue();
      if (entry instanceof Map || entry instanceof List) {
        throw new IllegalArgumentException(
            "must have a single value for " + Suggestions.quote(key) + ".");
      }
      if (entry != null || switches.contains(key)) {
        entries.put(key, Objects.toString(entry, ""));
      }
    }
    return entries;
  }
}
