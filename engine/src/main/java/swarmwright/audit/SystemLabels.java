package swarmwright.audit;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The labels that mark a container as part of the system: {@code KEY} or {@code KEY=VALUE}, with
 * {@code *} in a key.
 */
final class SystemLabels {
  private static final Set<String> NO = Set.of("false", "no", "off", "0");

  private record Rule(Pattern key, Optional<String> value) {
    boolean matches(Map.Entry<String, String> label) {
      return key.matcher(label.getKey()).matches()
          && value
              .map(label.getValue()::equals)
              .orElse(!NO.contains(label.getValue().toLowerCase(Locale.ROOT)));
    }
  }

  private final List<Rule> rules;

  SystemLabels(List<String> patterns) {
    rules =
        patterns.stream()
            .map(pattern -> pattern.split("=", 2))
            .map(
                parts ->
                    new Rule(
                        Pattern.compile(
                            Stream.of(parts[0].split("\\*+", -1))
                                .map(Pattern::quote)
                                .collect(Collectors.joining(".*"))),
                        Stream.of(parts).skip(1).findFirst()))
            .toList();
  }

  /**
   * The label that marks it and where that is, or "". A container's own value overrides its
   * image's.
   */
  String mark(Map<String, String> ofContainer, Map<String, String> ofImage) {
    Map<String, String> all = new TreeMap<>(ofImage);
    all.putAll(ofContainer);
    return all.entrySet().stream()
        .filter(label -> rules.stream().anyMatch(rule -> rule.matches(label)))
        .findFirst()
        .map(
            label ->
                label.getKey()
                    + "="
                    + label.getValue()
                    + (label.getValue().equals(ofImage.get(label.getKey()))
                        ? " on its image"
                        : " on the container"))
        .orElse("");
  }
}
