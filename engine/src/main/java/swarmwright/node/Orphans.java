package swarmwright.node;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import swarmwright.docker.Container;
import swarmwright.docker.Endpoint;

/** Tells which endpoints have outlived their containers. */
public final class Orphans {
  private final Set<String> ids = new HashSet<>();
  private final Set<String> namesInUse = new HashSet<>();

  /**
   * List {@code containers} after reading the endpoints, so that a new container is never missed.
   */
  public Orphans(List<Container> containers) {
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
  public boolean includes(LocalNetwork network, Endpoint endpoint) {
    if (endpoint.isContainer()) {
      return !ids.contains(endpoint.key());
    }
    return endpoint.key().startsWith("ep-")
        && !isSystem(network, endpoint)
        && !namesInUse.contains(endpoint.name());
  }

  /** Judged by name, since an endpoint that has lost its sandbox has nothing else to show. */
  public static boolean isSystem(LocalNetwork network, Endpoint endpoint) {
    return endpoint.name().equals(network.spec().name() + "-endpoint")
        || endpoint.name().startsWith("gateway_ingress");
  }
}
