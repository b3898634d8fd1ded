package swarmwright.docker;

import java.util.Map;
import swarmwright.json.Word;

/**
 * A run's progress with a service. It is stored in a label, so it changes in the same update as the
 * rest of the spec.
 */
public enum ServiceMark implements Word {
  /** No run is changing the service. */
  NONE,
  STOPPING,
  DETACHED,
  /** Its ports have the numbers that Docker had picked for them. */
  PINNED,
  ATTACHED,
  /** It stays on its nodes while one of them is drained. */
  HELD;

  public static final String LABEL = "swarmwright.state";

  static ServiceMark in(Map<String, String> labels) {
    return Word.of(labels.getOrDefault(LABEL, ""), NONE);
  }

  /** Whether the service has been taken off the network and not yet put back. */
  public boolean isOffNetwork() {
    return this == STOPPING || this == DETACHED || this == PINNED;
  }
}
