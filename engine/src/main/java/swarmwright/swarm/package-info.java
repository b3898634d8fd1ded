/**
 * What was observed of a swarm and its nodes, immutable. Planners and the audit read the same
 * types.
 */
package swarmwright.swarm;
