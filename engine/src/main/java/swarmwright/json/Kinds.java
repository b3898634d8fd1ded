package swarmwright.json;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;

/**
 * Lists the records that a document may hold in the place of an {@link Open} interface. The
 * engine's one implementation is found by {@link java.util.ServiceLoader}, because it names
 * packages that depend on this one.
 */
public interface Kinds {
  /** Marks an interface whose records are in several packages, so that it cannot be sealed. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface Open {}

  /** Lists the records. A sealed interface in the list represents all of its records. */
  List<Class<?>> all();
}
