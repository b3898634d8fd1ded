package swarmwright.observe;

import java.util.List;

/** Runs survey.sh on the node of an observer's own daemon. Tests supply its output instead. */
public interface HostReader {
  /** Whether that takes no container, and so may be done in check mode. */
  boolean isDirect(Observer observer);

  /** The lines that it printed; none if it could not run. */
  List<String> read(Observer observer);
}
