package swarmwright.services;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A change that may drain one node. */
public interface NodeChange extends ServiceChange {
  Optional<Drain> drain();

  /** The ID that the drained node has now. */
  default String currentId() {
    return drain().orElseThrow().nodeId();
  }

  @Override
  default List<PlacementHold> holds() {
    return drain().map(Drain::holds).orElse(List.of());
  }

  @Override
  default Map<String, Integer> running() {
    return drain().map(Drain::running).orElse(Map.of());
  }
}
