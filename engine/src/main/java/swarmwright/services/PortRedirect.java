package swarmwright.services;

import java.util.List;
import swarmwright.docker.Port;

/**
 * The published ports that a node sends to its own relay or, if it has none, to one of the {@code
 * peers}.
 */
public record PortRedirect(List<Port> ports, List<String> peers) {}
