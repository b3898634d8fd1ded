package swarmwright.audit;

import java.util.List;
import swarmwright.docker.MovedPool;
import swarmwright.docker.SwarmPool;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.SwarmPools;

/** Findings about nodes that would change the swarm's pool by coming to lead. */
final class SwarmPoolChecks {
  private SwarmPoolChecks() {}

  static List<Finding> of(ClusterState cluster, SwarmPools pools) {
    SwarmPool expected = pools.moved().map(MovedPool::pool).orElse(pools.inForce(cluster));
    return cluster.nodes().stream()
        // Without a record, nothing is known of a node whose file was not read.
        .filter(node -> pools.moved().isPresent() || pools.files().containsKey(node.id()))
        .flatMap(
            node ->
                pools.of(node.id()).stream()
                    .filter(pool -> !pool.equals(expected))
                    .limit(1)
                    .map(
                        other ->
                            new Finding(
                                Fault.SWARM_POOL_DRIFT,
                                node.id(),
                                List.of(node.name()),
                                "If "
                                    + node.name()
                                    + (node.isManager()
                                        ? " leads the swarm"
                                        : " is promoted and leads the swarm")
                                    + ", new overlays come from "
                                    + other
                                    + ", and not from "
                                    + expected,
                                "Run " + MovedPool.REMEDY)))
        .toList();
  }
}
