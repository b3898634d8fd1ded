package swarmwright.network;

import java.util.Optional;
import swarmwright.docker.NetworkSpec;
import swarmwright.plan.Obstacles;

/** A complete definition. Each fixed container address keeps its offset in the new subnet. */
public record ExactNetwork(Optional<NetworkSpec> spec, Addressing addressing)
    implements DesiredNetwork {
  /** A network with no MTU option counts as one that names the default MTU. */
  @Override
  public boolean isMetBy(Optional<NetworkSpec> current) {
    if (spec.isEmpty() || current.isEmpty()) {
      return spec.isEmpty() && current.isEmpty();
    }
    NetworkSpec actual = current.get();
    return spec.get().isMetBy(actual) || spec.get().isMetBy(actual.withMtu(actual.mtu()));
  }

  @Override
  public Optional<NetworkSpec> target(Optional<NetworkSpec> current, Obstacles obstacles) {
    return spec;
  }
}
