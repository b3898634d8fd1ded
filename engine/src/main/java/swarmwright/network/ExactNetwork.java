package swarmwright.network;

import java.util.Optional;
import swarmwright.docker.NetworkSpec;
import swarmwright.plan.Obstacles;

/**
 * A whole definition. Containers follow it, each fixed address to the same place in the new subnet.
 */
public record ExactNetwork(Optional<NetworkSpec> spec, Addressing addressing)
    implements DesiredNetwork {
  /** No MTU is as good as the usual one spelled out. */
  @Override
  public boolean isMetBy(Optional<NetworkSpec> current) {
    return current
        .map(
            actual ->
                spec.filter(own -> own.isMetBy(actual) || own.isMetBy(actual.withMtu(actual.mtu())))
                    .isPresent())
        .orElse(spec.isEmpty());
  }

  @Override
  public Optional<NetworkSpec> target(Optional<NetworkSpec> current, Obstacles obstacles) {
    return spec;
  }
}
