package swarmwright.node;

import java.util.Optional;
import swarmwright.docker.NetworkSpec;

/** A network before and after a run; in check mode, {@code after} is what it would be. */
public record Outcome(boolean changed, Optional<NetworkSpec> before, Optional<NetworkSpec> after) {}
