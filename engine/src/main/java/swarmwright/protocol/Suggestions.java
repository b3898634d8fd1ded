package swarmwright.protocol;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that was probably meant. */
public final class Suggestions {
  private Suggestions() {}

  /** A sentence that names the nearest of {@code known}, or all of them if none is near. */
  public static String hint(String typed, Collection<String> known) {
    String lower = abbreviate(typed).strip().toLowerCase(Locale.ROOT);
    return known.stream()
        .min(Comparator.comparingInt(name -> distance(lower, name)))
        .filter(name -> distance(lower, name) <= Math.max(2, name.length() / 3))
        .map(name -> "Did you mean \"" + name + "\"?")
        .orElse("Use one of: " + String.join(", ", known) + ".");
  }

  public static String quote(Object typed) {
    return "\"" + abbreviate(String.valueOf(typed)) + "\"";
  }

  private static String abbreviate(String text) {
    return text.length() > 80 ? text.substring(0, 80) + "..." : text;
  }

  private static int distance(String from, String to) {
    return LevenshteinDistance.getDefaultInstance().apply(from, to);
  }
}
