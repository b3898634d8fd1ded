package swarmwright.safety;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a plan knows that one node's own state before it does not show.
 *
 * @param accepted the IDs of the risks that the operator has accepted
 * @param disconnected the IDs of the containers that are to leave a network for good
 * @param images the short IDs of those that a service ran, by its ID, if a tag names its image
 * @param reserved the ranges that no new network may be in
 */
public record Expected(
    Set<String> accepted,
    Set<String> disconnected,
    Map<String, Set<String>> images,
    List<String> reserved) {}
