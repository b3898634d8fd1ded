/** Who belongs to the swarm: init, join and leave, and the pruning of what is dead. */
package swarmwright.member;
