package swarmwright.protocol;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.json.Documents;

/** A module's options, bound to checked values. */
public final class Args {
  private static final int MAX_PROBLEMS = 20;

  private final Map<String, Object> values = new HashMap<>();
  private final List<String> secrets = new ArrayList<>();

  private Args() {}

  /** Binds {@code given} to {@code options}, or fails with everything that is wrong with it. */
  public static Args bind(
      List<Option<?>> options, Map<String, Object> given, Map<String, String> environment) {
    List<String> known = options.stream().flatMap(option -> option.spellings().stream()).toList();
    List<String> problems = new ArrayList<>();
    given.keySet().stream()
        .filter(key -> !known.contains(key) && given.get(key) != null)
        .limit(MAX_PROBLEMS)
        .forEach(key -> problems.add(unknown(key, known)));
    Args args = new Args();
    for (Option<?> option : options) {
      try {
        args.bindOne(option, given, environment);
      } catch (IllegalArgumentException e) {
        problems.add("Option \"" + option.name() + "\" " + e.getMessage());
      } catch (Failure nested) {
        problems.add("In option \"" + option.name() + "\": " + nested.getMessage());
      }
    }
    if (!problems.isEmpty()) {
      throw new Failure(RequestCode.INVALID_OPTION, String.join(" ", problems));
    }
    return args;
  }

  private static String unknown(String key, List<String> known) {
    return List.of("stage", "run_id", "node_reports", "ingress_id").contains(key)
        ? "Option \""
            + key
            + "\" was removed in 0.3.0. Use one task that reaches the other daemons through"
            + " \"nodes\" or \"manager_host\", or the role swarm_network."
        : "Unknown option " + Suggestions.quote(key) + ". " + Suggestions.hint(key, known);
  }

  private void bindOne(
      Option<?> option, Map<String, Object> given, Map<String, String> environment) {
    List<String> used = option.spellings().stream().filter(key -> given.get(key) != null).toList();
    List<Object> typed =
        used.stream()
            .map(given::get)
            .filter(value -> !(value instanceof String text && text.isBlank()))
            .distinct()
            .toList();
    if (typed.size() > 1) {
      throw new IllegalArgumentException(
          "has different values as " + String.join(" and ", used) + ". Keep one.");
    }
    Optional<Object> value = typed.stream().findFirst().or(() -> option.fallback(environment));
    if (value.isPresent()) {
      values.put(option.name(), option.read(value.get()));
      if (option.isSecret()) {
        secrets.add(Values.text(value.get()));
      }
    } else if (option.isRequired()) {
      throw new IllegalArgumentException("is required.");
    }
  }

  @SuppressWarnings("unchecked") // The value was made by this option's own reader.
  public <T> Optional<T> find(Option<T> option) {
    return Optional.ofNullable((T) values.get(option.name()));
  }

  /** The value of an option that has a default, or that the caller cannot do without. */
  public <T> T get(Option<T> option) {
    return find(option)
        .or(() -> option.fallback(Map.of()).map(option::read))
        .orElseThrow(
            () ->
                new Failure(
                    RequestCode.INVALID_OPTION, "Option \"" + option.name() + "\" is required."));
  }

  /** An option's entries as records. {@code what} says what each must be. */
  public <T> List<T> documents(
      Option<List<Map<String, Object>>> option, Class<T> type, String what) {
    try {
      return get(option).stream().map(document -> Documents.bind(document, type)).toList();
    } catch (IllegalArgumentException e) {
      throw new Failure(
          RequestCode.INVALID_OPTION,
          "Each entry of option \"" + option.name() + "\" must be " + what + ".");
    }
  }

  public List<String> secrets() {
    return List.copyOf(secrets);
  }
}
