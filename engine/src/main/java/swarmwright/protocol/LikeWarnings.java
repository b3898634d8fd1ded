package swarmwright.protocol;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Merges warnings that differ only in the services that they name. */
public final class LikeWarnings {
  /** Matches the output of {@link Words#named} after "of", where no verb depends on the number. */
  private static final Pattern SERVICES =
      Pattern.compile("(?<= of )(?:service ([\\w-]+)|services ([\\w, -]+? and [\\w-]++)(?! more))");

  private record Form(String before, String after) {}

  private LikeWarnings() {}

  public static List<String> merge(Collection<String> warnings) {
    Map<Form, Set<String>> services = new LinkedHashMap<>();
    for (String warning : warnings) {
      Matcher found = SERVICES.matcher(warning);
      if (found.find()) {
        String names = found.group(1) == null ? found.group(2) : found.group(1);
        services
            .computeIfAbsent(
                new Form(warning.substring(0, found.start()), warning.substring(found.end())),
                unused -> new LinkedHashSet<>())
            .addAll(List.of(names.split(", | and ", -1)));
      } else {
        services.put(new Form(warning, ""), new LinkedHashSet<>());
      }
    }
    List<String> merged = new ArrayList<>();
    services.forEach(
        (form, names) ->
            merged.add(
                form.before()
                    + (names.isEmpty() ? "" : Words.named("service", names))
                    + form.after()));
    return merged;
  }
}
