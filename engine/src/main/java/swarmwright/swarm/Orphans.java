package swarmwright.swarm;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.docker.Container;
import swarmwright.docker.Endpoint;

/** Tells which endpoints have outlived their containers. */
public final class Orphans {
  /** An endpoint without a container, and its {@link #namesake}. */
  public record Orphan(
      String networkId, String network, Endpoint endpoint, Optional<String> namesake) {}

  private final List<Container> containers;
  private final Set<String> ids = new HashSet<>();
  private final Set<String> namesInUse = new HashSet<>();

  /**
   * List {@code containers} after reading the endpoints, so that a new container is never missed.
   */
  public Orphans(List<Container> containers) {
    this.containers = containers;
    for (Container container : containers) {
      ids.add(container.id());
      if (container.isUp()) {
        namesInUse.add(container.name());
      }
    }
  }

  /**
   * An endpoint that is being attached also matches for a moment, so check twice before removing
   * it.
   */
  public boolean includes(NetworkCopy network, Endpoint endpoint) {
    if (endpoint.isContainer()) {
      return !ids.contains(endpoint.key());
    }
    return endpoint.key().startsWith("ep-")
        && !isSystem(network, endpoint)
        && !namesInUse.contains(endpoint.name());
  }

  /**
   * Returns the container, if any, that Docker would disconnect instead of the endpoint, because it
   * resolves the name to a container name or ID prefix first.
   */
  public Optional<String> namesake(Endpoint endpoint) {
    return containers.stream()
        .filter(
            container ->
                container.name().equals(endpoint.name())
                    || container.id().startsWith(endpoint.name()))
        .map(Container::name)
        .findFirst();
  }

  /** An endpoint that has lost its sandbox can be recognised only by its name. */
  private static boolean isSystem(NetworkCopy network, Endpoint endpoint) {
    return endpoint.name().equals(network.spec().name() + "-endpoint")
        || endpoint.name().startsWith("gateway_ingress");
  }
}
