package swarmwright.plan;

import java.util.List;
import swarmwright.docker.Endpoints;

/** A standalone container, and how it is connected to a network. */
public record SavedContainer(String id, String name, boolean isUp, Endpoints.Choices choices) {
  public static List<String> names(List<SavedContainer> containers) {
    return containers.stream().map(SavedContainer::name).toList();
  }

  public boolean isAmong(List<SavedContainer> containers) {
    return containers.stream().anyMatch(other -> other.id.equals(id));
  }
}
