package swarmwright.plan;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.NodeAffinity;

/**
 * What the plan knew of a part's services, for the guards that are asked again when its turn comes.
 *
 * @param accepted the IDs of the risks that the operator has accepted
 * @param affinities by service ID, where the service's spec alone would give another
 */
public record SafetyFacts(Set<String> accepted, Map<String, NodeAffinity> affinities) {
  public static final SafetyFacts NONE = new SafetyFacts(Set.of(), Map.of());

  /** The swarm, with the ties that the plan knew of. */
  public ClusterState applyTo(ClusterState cluster) {
    return cluster.withAffinities(service -> Optional.ofNullable(affinities.get(service.id())));
  }
}
