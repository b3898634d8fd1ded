/** The modules that stand in for community.docker's: any network, and the containers on it. */
package swarmwright.network;
