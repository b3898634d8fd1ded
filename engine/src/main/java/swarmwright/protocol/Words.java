package swarmwright.protocol;

import java.util.Collection;
import java.util.List;

/** Wording that messages share. */
public final class Words {
  private static final int FEW = 5;

  private Words() {}

  /** "a", "a and b", "a, b and c". */
  public static String list(Collection<?> items) {
    List<String> all = items.stream().map(String::valueOf).toList();
    return all.size() < 2
        ? String.join("", all)
        : String.join(", ", all.subList(0, all.size() - 1)) + " and " + all.get(all.size() - 1);
  }

  /** "service a", "services a and b". */
  public static String named(String noun, Collection<?> items) {
    return noun + (items.size() == 1 ? " " : "s ") + list(items);
  }

  /** As {@link #named}, for a line that must stay short: "services a, b, c, d, e and 7 more". */
  public static String some(String noun, List<String> items) {
    if (items.size() <= FEW + 1) {
      return named(noun, items);
    }
    String shown = String.join(", ", items.subList(0, FEW));
    return noun + "s " + shown + " and " + (items.size() - FEW) + " more";
  }

  public static String sentence(String text) {
    return text.endsWith(".") || text.endsWith("?") ? text : text + ".";
  }
}
