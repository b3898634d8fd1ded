package swarmwright.json;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * The key of a record's component in journals and saved plans, where that is not its name. A
 * released key never changes.
 */
@Retention(RetentionPolicy.RUNTIME)
public @interface StoredAs {
  String value();
}
