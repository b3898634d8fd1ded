package swarmwright.swarm;

import java.util.Optional;
import swarmwright.address.HostPort;
import swarmwright.address.Subnet;
import swarmwright.docker.Info;
import swarmwright.docker.Swarm;

/**
 * Where a node's peers send to.
 *
 * @param address the advertised one, which takes gossip
 * @param dataAddress the one that takes overlay traffic
 * @param control a manager's address and port; empty for a worker
 */
public record Member(
    String id, String hostname, String address, String dataAddress, Optional<HostPort> control) {
  /** As its own daemon knows it. The API does not show a data-path address. */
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
