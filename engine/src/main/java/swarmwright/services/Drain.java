package swarmwright.services;

import java.util.List;
import java.util.Map;
import swarmwright.docker.NodeSpec;
import swarmwright.json.StoredAs;

/**
 * The state before a drain, from which it is restored.
 *
 * @param spec the node's role, labels and availability
 * @param running for each service with a task on the node, by ID, how many tasks ran in all
 */
public record Drain(
    String nodeId,
    NodeSpec spec,
    Map<String, Integer> running,
    @StoredAs("pins") List<PlacementHold> holds,
    boolean allowsDowntime) {}
