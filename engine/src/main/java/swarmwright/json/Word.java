package swarmwright.json;

import java.util.Locale;
import java.util.stream.Stream;

/**
 * An enum whose constants appear in lower case in documents, messages and Docker's JSON. Its {@code
 * toString} returns {@link #word}.
 */
public interface Word {
  String name();

  default String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /**
   * The constant for this text, or {@code otherwise} for no text and for one that a later Docker
   * may add.
   */
  static <E extends Enum<E> & Word> E of(String text, E otherwise) {
    return Stream.of(otherwise.getDeclaringClass().getEnumConstants())
        .filter(each -> each.word().equals(text))
        .findFirst()
        .orElse(otherwise);
  }
}
