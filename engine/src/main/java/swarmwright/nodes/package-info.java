/** A node's membership, role and availability, and the removal of dead nodes. */
package swarmwright.nodes;
