/** What is known of the nodes: their own reports, quorum, placement and who holds the mesh. */
package swarmwright.node;
