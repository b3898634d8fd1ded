package swarmwright.node;

import java.util.Optional;
import swarmwright.docker.NetworkSpec;
import swarmwright.plan.Obstacles;

/** What a request wants a network to be. */
@FunctionalInterface
public interface Wish {
  /** The wanted network, given the present one. Empty means absent; {@code current}, no change. */
  Optional<NetworkSpec> resolve(Optional<NetworkSpec> current, Obstacles obstacles);
}
