package swarmwright.services;

import java.util.List;
import swarmwright.docker.Endpoints;

/**
 * A standalone container, and how it is connected to a network.
 *
 * @param nodeId the node that it is on; empty for the one where the network is changed
 * @param restarts whether it listens on its address there, and so must start again with the new one
 */
public record SavedContainer(
    String id,
    String name,
    boolean isUp,
    Endpoints.Choices choices,
    String nodeId,
    boolean restarts,
    boolean wasCreatedOnIt) {
  public SavedContainer with(Endpoints.Choices choices) {
    return new SavedContainer(id, name, isUp, choices, nodeId, restarts, wasCreatedOnIt);
  }

  public SavedContainer restarting() {
    return new SavedContainer(id, name, isUp, choices, nodeId, true, wasCreatedOnIt);
  }

  public static List<String> names(List<SavedContainer> containers) {
    return containers.stream().map(SavedContainer::name).toList();
  }

  public boolean isAmong(List<SavedContainer> containers) {
    return containers.stream().anyMatch(other -> other.id.equals(id));
  }
}
