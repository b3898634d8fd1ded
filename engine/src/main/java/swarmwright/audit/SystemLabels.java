package swarmwright.audit;

import java.util.ArrayList;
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

  private final List<Rule> rules = new ArrayList<>();

  SystemLabels(List<String> patterns) {
    for (String pattern : patterns) {
      String[] keyAndValue = pattern.split("=", 2);
      String key =
          Stream.of(keyAndValue[0].split("\\*+", -1))
              .map(Pattern::quote)
              .collect(Collectors.joining(".*"));
      rules.add(new Rule(Pattern.compile(key), Stream.of(keyAndValue).skip(1).findFirst()));
    }
  }

  /**
   * Describes the label that marks a system container, or returns "". A label on the container
   * overrides the same label on its image.
   */
  String mark(Map<String, String> ofContainer, Map<String, String> ofImage) {
    Map<String, String> labels = new TreeMap<>(ofImage);
    labels.putAll(ofContainer);
    for (Map.Entry<String, String> label : labels.entrySet()) {
      if (rules.stream().anyMatch(rule -> rule.matches(label))) {
        boolean isInherited = label.getValue().equals(ofImage.get(label.getKey()));
        return label.getKey()
            + "="
            + label.getValue()
            + (isInherited ? " on its image" : " on the container");
      }
    }
    return "";
  }
}
