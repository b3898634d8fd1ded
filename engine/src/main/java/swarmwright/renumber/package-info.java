/**
 * Pure planning for a whole swarm: which networks there are to move, and plans that are saved for a
 * review.
 */
package swarmwright.renumber;
