package swarmwright.network;

import java.util.Optional;
import swarmwright.docker.NetworkSpec;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Obstacles;

/**
 * A network as it was before unfinished work on it. One that has no such work stays as it is.
 *
 * @param spec what is to come back, if that is not just what the journal has
 */
public record OriginalNetwork(Optional<NetworkSpec> spec) implements DesiredNetwork {
  @Override
  public Addressing addressing() {
    return Addressing.KEPT;
  }

  @Override
  public boolean isMetBy(Optional<NetworkSpec> current) {
    return true;
  }

  @Override
  public Optional<NetworkSpec> target(Optional<NetworkSpec> current, Obstacles obstacles) {
    return current.map(NetworkSpec::definition);
  }

  @Override
  public Optional<NetworkSpec> aimOf(NetworkTransition unfinished, Obstacles obstacles) {
    return spec.or(unfinished::from);
  }
}
