package swarmwright.modules;

import java.util.List;
import java.util.stream.Stream;
import swarmwright.protocol.Option;
import swarmwright.run.Session;

/** What one module does. It fills the session's result, or throws a {@code Failure}. */
public interface Operation {
  String name();

  /** Its own options; the connection options are added to them. */
  List<Option<?>> options();

  void perform(Session session);

  /** Joins options and lists of them. */
  static List<Option<?>> all(List<Option<?>> shared, Option<?>... own) {
    return Stream.concat(shared.stream(), Stream.of(own)).toList();
  }
}
