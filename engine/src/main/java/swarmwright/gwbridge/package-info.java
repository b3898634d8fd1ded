/** Rebuilding a node's gateway bridge, and changing its daemon's address settings. */
package swarmwright.gwbridge;
