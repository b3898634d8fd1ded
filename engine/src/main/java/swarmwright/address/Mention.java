package swarmwright.address;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The addresses and Docker IDs found in a piece of user-written text. The text itself may hold a
 * secret, and is not kept.
 *
 * @param place where the text was found, such as "env/DB_HOST"
 * @param addresses single addresses and ranges, in their canonical spelling
 * @param ids the short IDs of the networks and nodes that it names
 */
public record Mention(String place, Set<String> addresses, Set<String> ids) {
  private static final String IPV4 = "\\d{1,3}(?:\\.\\d{1,3}){3}";
  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?<!\\d|\\d\\.)(?<first>"
              + IPV4
              + ")(?!\\.?\\d)(?:-(?<last>"
              + IPV4
              + ")|/(?<mask>"
              + IPV4
              + "|\\d{1,2}(?!\\d)))?"
              + "|(?<![\\w:.])(?<six>(?:\\p{XDigit}{0,4}:){2,7}\\p{XDigit}{0,4}(?:/\\d{1,3})?)(?![\\w:.])");
  private static final Pattern ID = Pattern.compile("(?<![a-z0-9])[a-z0-9]{12,64}(?![a-z0-9])");
  private static final int SHORT_ID = 12;

  /** {@code knownIds} are short IDs. Any other word of that shape could be a secret. */
  public static Mention in(String place, String text, Set<String> knownIds) {
    Set<String> addresses = new TreeSet<>();
    for (Matcher found = ADDRESS.matcher(text); found.find(); ) {
      rangesAt(found).stream()
          .filter(range -> !range.isUnspecified() && (range.isRoutable() || !range.isSingle()))
          .forEach(range -> addresses.add(range.brief()));
    }
    Set<String> ids = new TreeSet<>();
    ID.matcher(text)
        .results()
        .map(word -> word.group().substring(0, SHORT_ID))
        .filter(knownIds::contains)
        .forEach(ids::add);
    return new Mention(place, addresses, ids);
  }

  /**
   * Returns a mention for each text that has an address or ID. Keys that end in "version" are
   * skipped, because a version such as 10.0.1.2 looks like an address.
   */
  public static List<Mention> inEach(Map<String, String> texts, Set<String> knownIds) {
    return texts.entrySet().stream()
        .filter(text -> !text.getKey().toLowerCase(Locale.ROOT).endsWith("version"))
        .map(text -> in(text.getKey(), text.getValue(), knownIds))
        .filter(mention -> !mention.isEmpty())
        .toList();
  }

  private static List<Subnet> rangesAt(Matcher found) {
    if (found.group("six") != null) {
      return Subnet.rangeOrAddress(found.group("six")).stream().toList();
    }
    String first = found.group("first");
    if (found.group("last") != null) {
      return Subnet.between(first, found.group("last"));
    }
    String mask = found.group("mask");
    return Subnet.rangeOrAddress(mask == null ? first : first + "/" + mask).stream().toList();
  }

  /** Masks the addresses, so that rules which differ only in their addresses compare equal. */
  public static String shapeOf(String text) {
    return ADDRESS.matcher(text).replaceAll("_");
  }

  /** The text with each whole address that is a key of {@code moves} replaced by its value. */
  public static String readdress(String text, Map<String, String> moves) {
    return ADDRESS
        .matcher(text)
        .replaceAll(found -> moves.getOrDefault(found.group(), found.group()));
  }

  public boolean isEmpty() {
    return addresses.isEmpty() && ids.isEmpty();
  }

  public List<Subnet> ranges() {
    return addresses.stream().flatMap(address -> Subnet.around(address).stream()).toList();
  }

  public Mention keeping(Predicate<Subnet> wanted) {
    Set<String> kept = new TreeSet<>();
    ranges().stream().filter(wanted).forEach(range -> kept.add(range.brief()));
    return new Mention(place, kept, ids);
  }
}
