package swarmwright.protocol;

import java.util.Locale;

/** A stable name for a cause of failure. */
public interface Code {
  String name();

  default String text() {
    return name().toLowerCase(Locale.ROOT);
  }
}
