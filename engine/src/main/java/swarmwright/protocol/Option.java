package swarmwright.protocol;

import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/**
 * One option of a module: how it is read, and its description in the terms of an Ansible argument
 * spec, which {@code --describe} prints.
 */
public final class Option<T> {
  private final String name;
  private final Function<Object, T> reader;
  private final Map<String, Object> spec;

  private Option(String name, Function<Object, T> reader, Map<String, Object> spec) {
    this.name = name;
    this.reader = reader;
    this.spec = spec;
  }

  private static <T> Option<T> of(String name, String type, Function<Object, T> reader) {
    return new Option<>(name, reader, Map.of("type", type));
  }

  private static <T> Option<List<T>> listOf(
      String name, String elements, Function<Object, T> reader) {
    return Option.<List<T>>of(
            name, "list", value -> Values.list(value).stream().map(reader).toList())
        .with("elements", elements);
  }

  /** Text without the spaces around it. Blank text counts as unset. */
  public static Option<String> text(String name) {
    return of(name, "str", Values::text);
  }

  public static Option<Path> path(String name) {
    String home = Matcher.quoteReplacement(System.getProperty("user.home"));
    return of(name, "path", value -> Path.of(Values.text(value).replaceFirst("^~(?=/|$)", home)));
  }

  public static Option<Boolean> flag(String name) {
    return of(name, "bool", Values::flag);
  }

  public static Option<Integer> integer(String name) {
    return of(name, "int", Values::integer);
  }

  public static Option<Duration> seconds(String name, int minimum) {
    return of(
        name,
        "int",
        value -> {
          int seconds = Values.integer(value);
          if (seconds < minimum) {
            throw new IllegalArgumentException(
                "must be at least " + minimum + " (seconds), not " + seconds + ".");
          }
          return Duration.ofSeconds(seconds);
        });
  }

  /** One of an enum's constants, written in lower case. */
  public static <E extends Enum<E>> Option<E> choice(String name, Class<E> type) {
    List<String> words = words(type);
    return of(name, "str", value -> constant(type, Values.choice(value, words)))
        .with("choices", words);
  }

  public static <E extends Enum<E>> Option<List<E>> choices(String name, Class<E> type) {
    List<String> words = words(type);
    return listOf(name, "str", value -> constant(type, Values.choice(value, words)))
        .with("choices", words);
  }

  public static Option<List<String>> textList(String name) {
    return listOf(name, "str", Values::text);
  }

  /** A program and its arguments, each exactly as typed. */
  public static Option<List<String>> argv(String name) {
    return listOf(name, "str", Values::verbatim);
  }

  /** {@code switches} are the keys that take effect even without a value. */
  public static Option<Map<String, String>> textMap(String name, String... switches) {
    return of(name, "dict", value -> Values.textMapping(value, Set.of(switches)));
  }

  /** A mapping of any shape. */
  public static Option<Map<String, Object>> document(String name) {
    return of(name, "dict", Values::mapping);
  }

  public static Option<List<Map<String, Object>>> documents(String name) {
    return listOf(name, "dict", Values::mapping);
  }

  /** A list of mappings that each have {@code options} of their own. */
  public static Option<List<Args>> groups(String name, List<Option<?>> options) {
    return listOf(name, "dict", value -> Args.bind(options, Values.mapping(value), Map.of()))
        .with("options", describe(options));
  }

  /** Sets the default, given as a user would write it. */
  public Option<T> orElse(Object value) {
    return with("default", value);
  }

  public Option<T> aliases(String... aliases) {
    return with("aliases", List.of(aliases));
  }

  /** Names the environment variable that is read before the default applies. */
  public Option<T> env(String variable) {
    return with("env", variable);
  }

  public Option<T> required() {
    return with("required", true);
  }

  public Option<T> secret() {
    return with("no_log", true);
  }

  public String name() {
    return name;
  }

  public static Map<String, Object> describe(List<Option<?>> options) {
    Map<String, Object> specs = new LinkedHashMap<>();
    options.forEach(option -> specs.put(option.name, option.spec));
    return specs;
  }

  List<String> spellings() {
    return Stream.concat(
            Stream.of(name),
            Values.list(spec.getOrDefault("aliases", List.of())).stream().map(Object::toString))
        .toList();
  }

  boolean isRequired() {
    return spec.containsKey("required");
  }

  boolean isSecret() {
    return spec.containsKey("no_log");
  }

  Optional<Object> fallback(Map<String, String> environment) {
    return Optional.ofNullable(spec.get("env"))
        .<Object>map(variable -> environment.get(variable.toString()))
        .filter(value -> !value.toString().isBlank())
        .or(() -> Optional.ofNullable(spec.get("default")));
  }

  T read(Object value) {
    return reader.apply(value);
  }

  private Option<T> with(String key, Object value) {
    Map<String, Object> more = new LinkedHashMap<>(spec);
    more.put(key, value);
    return new Option<>(name, reader, more);
  }

  private static <E extends Enum<E>> List<String> words(Class<E> type) {
    return Stream.of(type.getEnumConstants())
        .map(constant -> constant.name().toLowerCase(Locale.ROOT))
        .toList();
  }

  private static <E extends Enum<E>> E constant(Class<E> type, String word) {
    return Enum.valueOf(type, word.toUpperCase(Locale.ROOT));
  }
}
