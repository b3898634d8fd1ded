package swarmwright.plan;

import java.util.List;
import swarmwright.docker.Port;

/**
 * The published ports that a node sends to its own relay or, if it has none, to one of the {@code
 * peers}.
 */
public record Steering(List<Port> ports, List<String> peers) {}
