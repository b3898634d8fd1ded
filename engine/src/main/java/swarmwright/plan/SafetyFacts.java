package swarmwright.plan;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.NodeAffinity;

/**
 * What the surveys showed of a change's services. The guards need it when they run again just
 * before the change begins.
 *
 * @param accepted the IDs of the risks that the operator has accepted
 * @param affinities by service ID, where the service's spec alone would give another
 */
public record SafetyFacts(Set<String> accepted, Map<String, NodeAffinity> affinities) {
  public static final SafetyFacts NONE = new SafetyFacts(Set.of(), Map.of());

  /** The same swarm, with the affinities that the surveys showed. */
  public ClusterState applyTo(ClusterState cluster) {
    return cluster.withAffinities(service -> Optional.ofNullable(affinities.get(service.id())));
  }
}
