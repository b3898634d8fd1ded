/** The audit: reads a swarm, explains what is attached to its networks, and says what is wrong. */
package swarmwright.audit;
