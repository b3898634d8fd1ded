package swarmwright.services;

import java.util.List;
import java.util.Optional;
import swarmwright.plan.Change;
import swarmwright.protocol.Words;

/** A change that replaces the tasks of services. */
public interface ServiceChange extends Change {
  /** The holds that keep those tasks on their nodes meanwhile. */
  List<PlacementHold> holds();

  /** The published ports that are sent another way meanwhile. */
  default Optional<PortRedirect> redirect() {
    return Optional.empty();
  }

  /** The text of {@link #unseen()} for a change that touches these standalone containers. */
  default String unseen(List<String> containers) {
    return (containers.isEmpty() ? "" : " Check " + Words.some("container", containers) + " too.")
        + (redirect().isPresent() ? " Where the detour stands, it keeps serving." : "");
  }
}
