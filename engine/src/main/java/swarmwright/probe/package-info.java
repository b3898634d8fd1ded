/** Tests with real packets: the paths between the nodes, and the published ports. */
package swarmwright.probe;
