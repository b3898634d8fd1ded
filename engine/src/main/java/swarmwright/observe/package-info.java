/** Reads daemons and machines into the types of the package {@code swarm}. Nothing here writes. */
package swarmwright.observe;
