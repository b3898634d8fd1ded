package swarmwright.swarm;

import java.util.Map;
import java.util.Optional;
import swarmwright.docker.Info;
import swarmwright.docker.NodeSpec;

/**
 * The state from which a plan for networks is made.
 *
 * @param info the info of the daemon through which the cluster is reached
 * @param silence why its managers gave no answer, if it is a manager and there is no {@code
 *     cluster}
 * @param nodes the nodes that were read directly, by key, starting with the one at {@code
 *     docker_host}
 */
public record Observation(
    Info info,
    String silence,
    Optional<ClusterState> cluster,
    Map<String, NodeState> nodes,
    Servers servers) {
  public Observation with(Optional<ClusterState> other) {
    return new Observation(info, silence, other, nodes, servers);
  }

  public Observation with(Map<String, NodeState> others, Servers theirs) {
    return new Observation(info, silence, cluster, others, theirs);
  }

  /** The cluster's ingress network or, for a worker that cannot ask a manager, its own. */
  public Optional<String> ingressId() {
    return cluster.map(ClusterState::usableIngressId).orElseGet(() -> own().ownIngressId());
  }

  /** Returns the state as it will be once an unfinished run has restored the node's spec. */
  public Observation withRestored(String nodeId, NodeSpec spec) {
    return with(cluster.map(now -> now.withRestored(nodeId, spec)));
  }

  public NodeState own() {
    return nodes.values().iterator().next();
  }
}
