/** Waiting, always with a deadline. The runner sets it. */
package swarmwright.wait;
