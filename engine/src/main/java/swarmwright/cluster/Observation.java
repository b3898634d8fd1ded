package swarmwright.cluster;

import java.util.Map;
import java.util.Optional;
import swarmwright.docker.Info;

/**
 * All that a plan for networks is made from.
 *
 * @param info of the daemon through which the cluster is reached
 * @param silence why its managers gave no answer, if it is a manager and there is no {@code
 *     cluster}
 * @param nodes those that are seen directly, by key; that of the daemon at {@code docker_host}
 *     first
 */
public record Observation(
    Info info, String silence, Optional<ClusterState> cluster, Map<String, NodeState> nodes) {
  /** The cluster's ingress network or, for a worker that cannot ask a manager, its own. */
  public Optional<String> ingressId() {
    return cluster.map(ClusterState::usableIngressId).orElseGet(() -> own().ownIngressId());
  }

  public NodeState own() {
    return nodes.values().iterator().next();
  }
}
