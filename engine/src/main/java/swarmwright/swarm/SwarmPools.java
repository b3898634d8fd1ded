package swarmwright.swarm;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.docker.MovedPool;
import swarmwright.docker.Node;
import swarmwright.docker.SwarmPool;
import swarmwright.docker.SwarmStateFile;

/**
 * Which pool a swarm really hands subnets out of. That is up to whichever node leads.
 *
 * @param made what the API shows, and a node uses unless its state file has another
 * @param files those that could be read, by node ID
 */
public record SwarmPools(
    SwarmPool made, Optional<MovedPool> moved, Map<String, SwarmStateFile.Pools> files) {
  /** What the node would hand out if it led now, and after its next restart. */
  public List<SwarmPool> of(String nodeId) {
    SwarmStateFile.Pools file = files.get(nodeId);
    return file == null
        ? List.of(
            moved
                .filter(known -> known.nodeIds().contains(nodeId))
                .map(MovedPool::pool)
                .orElse(made))
        : Stream.of(file.running(), file.next()).map(pool -> pool.over(made)).distinct().toList();
  }

  public SwarmPool inForce(ClusterState cluster) {
    return cluster.nodes().stream()
        .filter(Node::isLeader)
        .findFirst()
        .map(leader -> of(leader.id()).get(0))
        .orElse(recorded());
  }

  /** The last one that was proved on all nodes. */
  public SwarmPool recorded() {
    return moved.map(MovedPool::pool).orElse(made);
  }

  /** The one that all nodes have, or else the last that they all had. */
  public SwarmPool settled() {
    List<SwarmPool> all =
        files.keySet().stream().flatMap(id -> of(id).stream()).distinct().toList();
    return all.size() == 1 ? all.get(0) : recorded();
  }
}
