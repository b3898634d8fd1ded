package swarmwright.protocol;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import swarmwright.json.Documents;

/** The answer to a request. It is filled as the work goes, so a failure keeps what was known. */
public final class Result {
  private static final Pattern JOIN_TOKEN = Pattern.compile("SWM(TKN|KEY)-\\d-[\\w+/-]+");

  private final Map<String, @Nullable Object> keys = new LinkedHashMap<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private final List<String> secrets = new ArrayList<>();
  private UnaryOperator<String> spelling = UnaryOperator.identity();

  public Result() {
    keys.put("changed", false);
  }

  /** Sets a key. Values are text, numbers, booleans, and lists, maps and records of them. */
  public void put(String key, @Nullable Object value) {
    keys.put(key, value);
  }

  public <T> Optional<T> find(String key, Class<T> type) {
    return Optional.ofNullable(type.cast(keys.get(key)));
  }

  public void remove(String key) {
    keys.remove(key);
  }

  public void changed() {
    keys.put("changed", true);
  }

  public boolean isChanged() {
    return Boolean.TRUE.equals(keys.get("changed"));
  }

  /** Removes and returns the warnings, for a caller that reports them itself. */
  public List<String> takeWarnings() {
    List<String> taken = warnings.stream().map(this::redact).toList();
    warnings.clear();
    return taken;
  }

  public void warn(String warning) {
    warnings.add(warning);
  }

  public void fail(Failure failure) {
    keys.put("failed", true);
    keys.put("code", failure.code().text());
    keys.put("msg", show(failure.getMessage()));
    keys.putAll(failure.details(this::show));
  }

  /**
   * Rewrites option names in messages, for a caller such as a role that has its own names for them.
   */
  public void spellOptions(UnaryOperator<String> rewrite) {
    spelling = rewrite;
  }

  private String show(String message) {
    return redact(spelling.apply(message));
  }

  public void hide(List<String> values) {
    secrets.addAll(values);
  }

  /** Removes secrets from text that may quote a daemon or a command. */
  public String redact(String text) {
    String clean = text;
    for (String secret : secrets) {
      clean = clean.replace(secret, "********");
    }
    return JOIN_TOKEN.matcher(clean).replaceAll("********");
  }

  public String toJson() {
    Map<String, @Nullable Object> output = new LinkedHashMap<>(keys);
    output.put("warnings", LikeWarnings.merge(warnings).stream().map(this::show).toList());
    return Documents.write(output);
  }
}
