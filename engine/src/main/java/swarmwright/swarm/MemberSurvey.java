package swarmwright.swarm;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.address.HostPort;
import swarmwright.docker.Info;
import swarmwright.docker.Node;
import swarmwright.docker.Role;
import swarmwright.docker.SwarmState;

/**
 * A daemon's swarm membership, as read before a join or leave.
 *
 * @param interfaces the interface names of its machine, if the engine runs there too
 * @param mayHoldSwarmState whether leaving could erase a manager's copy of a swarm
 * @param isTokensSwarm whether the join token matches the node's root certificate, if that can be
 *     read
 * @param granted the role that the token grants, if a manager says that it is its swarm's
 * @param resolved the IP addresses of each manager to join
 * @param unreachable why this machine cannot connect to some of those
 * @param withData the replicated services whose tasks there have a local volume, if no manager can
 *     say
 */
public record MemberSurvey(
    Info info,
    NodeState node,
    Optional<List<String>> interfaces,
    boolean mayHoldSwarmState,
    Optional<Boolean> isTokensSwarm,
    Optional<Role> granted,
    Map<HostPort, List<String>> resolved,
    Map<HostPort, String> unreachable,
    List<String> withData) {
  public String name() {
    return info.hostname();
  }

  /** Whether the swarm has issued the node an ID, even if it is disconnected now. */
  public boolean wasAdmitted() {
    return info.isActive() || (info.state() == SwarmState.PENDING && !info.nodeId().isEmpty());
  }

  /**
   * Whether any of these nodes is this node or one of its managers. A daemon still lists its
   * managers after its own node record is removed.
   */
  public boolean followsAnyOf(List<Node> nodes) {
    return nodes.stream()
        .anyMatch(
            node -> node.id().equals(info.nodeId()) || info.managers().containsKey(node.id()));
  }
}
