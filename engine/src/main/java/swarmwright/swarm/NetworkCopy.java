package swarmwright.swarm;

import java.util.List;
import swarmwright.docker.Endpoint;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;

/** One node's copy of a network. */
public record NetworkCopy(String id, NetworkSpec spec, List<Endpoint> endpoints) {

  public static NetworkCopy of(Network network) {
    return new NetworkCopy(network.id(), network.spec(), network.endpoints());
  }

  public boolean hasIngressSandbox() {
    return endpoints.stream().anyMatch(Endpoint::isIngressSandbox);
  }

  /** The name of its interface, if it is a bridge. */
  public String device() {
    return spec.options()
        .getOrDefault("com.docker.network.bridge.name", "br-" + Inventory.shortId(id));
  }
}
