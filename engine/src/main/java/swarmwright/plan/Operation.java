package swarmwright.plan;

import java.util.List;
import swarmwright.protocol.Option;

/** What one module does. It fills the run's result, or throws a {@code Failure}. */
public interface Operation {
  String name();

  /** Its own options; the connection options are added to them. */
  List<Option<?>> options();

  void perform(Run run);
}
