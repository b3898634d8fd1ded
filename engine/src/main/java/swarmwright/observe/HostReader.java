package swarmwright.observe;

import java.util.List;

/** Runs survey.sh on the node of an observer's own daemon. Tests supply its output instead. */
public interface HostReader {
  /** Whether the script runs without a container, and so may run in check mode. */
  boolean isDirect(Observer observer);

  /** Returns the lines that the script printed, or none if it could not run. */
  List<String> read(Observer observer);
}
