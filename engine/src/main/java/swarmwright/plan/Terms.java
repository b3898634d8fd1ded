package swarmwright.plan;

import java.util.Map;
import java.util.Set;
import swarmwright.cluster.Tie;

/**
 * What the plan knew of a part's services, for the guards that are asked again when its turn comes.
 *
 * @param accepted the IDs of the risks that the operator has accepted
 * @param ties by service ID, where the service's spec alone would give another
 */
public record Terms(Set<String> accepted, Map<String, Tie> ties) {
  public static final Terms NONE = new Terms(Set.of(), Map.of());
}
