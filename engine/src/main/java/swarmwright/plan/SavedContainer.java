package swarmwright.plan;

import java.util.List;
import swarmwright.docker.Endpoints;

/**
 * A standalone container, and how it is connected to a network.
 *
 * @param nodeId the node that it is on; empty for the one where the network is changed
 */
public record SavedContainer(
    String id, String name, boolean isUp, Endpoints.Choices choices, String nodeId) {
  public SavedContainer with(Endpoints.Choices choices) {
    return new SavedContainer(id, name, isUp, choices, nodeId);
  }

  public static List<String> names(List<SavedContainer> containers) {
    return containers.stream().map(SavedContainer::name).toList();
  }

  public boolean isAmong(List<SavedContainer> containers) {
    return containers.stream().anyMatch(other -> other.id.equals(id));
  }
}
