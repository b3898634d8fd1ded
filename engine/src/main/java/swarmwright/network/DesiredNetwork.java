package swarmwright.network;

import java.util.Optional;
import swarmwright.docker.NetworkSpec;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Obstacles;

/** What a request wants a network to be. An empty Optional stands for no network. */
public interface DesiredNetwork {
  /** The word that leaves a subnet to be picked. */
  String AUTO = "auto";

  /** What a request says of the subnet. */
  enum Addressing {
    KEPT,
    NAMED,
    AUTO
  }

  Addressing addressing();

  /** The same desired network, with the subnets that were picked for it. */
  default DesiredNetwork at(NetworkSpec target) {
    return new ExactNetwork(Optional.of(target), Addressing.NAMED);
  }

  boolean isMetBy(Optional<NetworkSpec> current);

  /** The network that is to take the place of {@code current}. */
  Optional<NetworkSpec> target(Optional<NetworkSpec> current, Obstacles obstacles);

  /** The target for unfinished work: its own target, the old network, or what is desired now. */
  default Optional<NetworkSpec> aimOf(NetworkTransition unfinished, Obstacles obstacles) {
    if (isMetBy(unfinished.to())) {
      return unfinished.to();
    }
    return isMetBy(unfinished.from()) ? unfinished.from() : target(unfinished.from(), obstacles);
  }
}
