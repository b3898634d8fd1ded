/** Sends a probe's packets from the node that the engine runs on. It creates nothing there. */
package swarmwright.wire;
