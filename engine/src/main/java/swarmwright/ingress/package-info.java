/** The module {@code swarm_ingress}. */
package swarmwright.ingress;
