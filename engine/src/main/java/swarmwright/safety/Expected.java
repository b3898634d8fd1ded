package swarmwright.safety;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the comparison of a node must know from the plan.
 *
 * @param accepted the IDs of the risks that the operator has accepted
 * @param disconnected the IDs of the containers that are to leave a network for good
 * @param images by service ID, the short IDs of the images that it ran, if it names one by a tag
 * @param reserved the ranges that no new network may be in
 * @param known the subnets that the swarm's networks had. A node may get such a network with a
 *     task, and it is not new
 */
public record Expected(
    Set<String> accepted,
    Set<String> disconnected,
    Map<String, Set<String>> images,
    List<String> reserved,
    Set<String> known) {}
