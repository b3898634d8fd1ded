package swarmwright.swarm;

import java.util.Optional;
import swarmwright.address.HostPort;
import swarmwright.address.Subnet;
import swarmwright.docker.Info;
import swarmwright.docker.Swarm;

/**
 * The addresses at which a node's peers reach it.
 *
 * @param address the advertised address, used for gossip
 * @param dataAddress the data-path address, used for overlay traffic
 * @param control a manager's address and port; empty for a worker
 */
public record Member(
    String id, String hostname, String address, String dataAddress, Optional<HostPort> control) {
  /** The API does not show the data-path address, so it is taken from {@code joinedWith}. */
  public static Member of(Info info, Optional<Swarm.Addresses> joinedWith) {
    String address = Subnet.address(info.nodeAddress()).orElse(info.nodeAddress());
    return new Member(
        info.nodeId(),
        info.hostname(),
        address,
        joinedWith.flatMap(joined -> Subnet.address(joined.dataPath())).orElse(address),
        HostPort.parse(info.managers().getOrDefault(info.nodeId(), "")));
  }
}
