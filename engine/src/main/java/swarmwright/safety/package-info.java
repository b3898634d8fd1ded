/**
 * Finds what depends on the addresses, identities, processes and places that a plan takes away.
 * {@link swarmwright.safety.SafetyChecks} has the list. Nothing here does any I/O.
 */
package swarmwright.safety;
