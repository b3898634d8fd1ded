/** What real packets have shown of the paths between nodes, and what follows from it. No I/O. */
package swarmwright.path;
