/** Reads daemons and machines into the types of {@code cluster}. Nothing here writes. */
package swarmwright.observe;
