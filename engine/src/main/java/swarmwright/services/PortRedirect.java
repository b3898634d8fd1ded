package swarmwright.services;

import java.util.List;
import java.util.Optional;
import swarmwright.docker.Port;

/**
 * The published ports that a node sends to its own relay or, if it has none, to one of the {@code
 * peers}.
 *
 * @param node its address, if it is the only one that does so; release 0.2 wrote none
 */
public record PortRedirect(List<Port> ports, List<String> peers, Optional<String> node) {
  public List<Port> tcpPorts() {
    return ports.stream().filter(port -> port.protocol().equals("tcp")).toList();
  }

  public PortRedirect withPeers(List<String> others) {
    return new PortRedirect(ports, others, node);
  }
}
