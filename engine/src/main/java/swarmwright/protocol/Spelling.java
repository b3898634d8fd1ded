package swarmwright.protocol;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;

/** Finds the name that was probably meant. */
public final class Spelling {
  private Spelling() {}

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
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= to.length(); j++) {
        int replace = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
