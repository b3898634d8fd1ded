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
   * An endpoint that is being attached looks the same for a moment, so look twice before acting.
   */
  public boolean includes(NetworkCopy network, Endpoint endpoint) {
    if (endpoint.isContainer()) {
      return !ids.contains(endpoint.key());
    }
    return endpoint.key().startsWith("ep-")
        && !isSystem(network, endpoint)
        && !namesInUse.contains(endpoint.name());
  }

  /** A container that Docker would disconnect in its place, as it goes by name or ID prefix. */
  public Optional<String> namesake(Endpoint endpoint) {
    return containers.stream()
        .filter(
            container ->
                container.name().equals(endpoint.name())
                    || container.id().startsWith(endpoint.name()))
        .map(Container::name)
        .findFirst();
  }

  /** Judged by name, since an endpoint that has lost its sandbox has nothing else to show. */
  private static boolean isSystem(NetworkCopy network, Endpoint endpoint) {
    return endpoint.name().equals(network.spec().name() + "-endpoint")
        || endpoint.name().startsWith("gateway_ingress");
  }
}
