/** The Docker Engine API: transport, version negotiation, and typed views over raw JSON trees. */
package swarmwright.docker;
