package swarmwright.gwbridge;

import java.util.Map;
import swarmwright.docker.NodeSpec;

/**
 * The cluster's half of a rebuild, as the swarm's journal stores it.
 *
 * @param spec the node's role, labels and availability before
 * @param running for each service with a task on the node, by ID, how many tasks ran in all
 */
record ClusterWork(
    Method method, String nodeId, String hostname, NodeSpec spec, Map<String, Integer> running) {}
