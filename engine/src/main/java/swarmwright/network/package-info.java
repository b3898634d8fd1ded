/** Creating, replacing and removing networks, with the services and containers that use them. */
package swarmwright.network;
