/**
 * The detour, which keeps published ports and services in reach while a network or a bridge is
 * away.
 */
package swarmwright.detour;
