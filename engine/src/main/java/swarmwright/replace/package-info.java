/**
 * Replaces a swarm network, the ingress one or an overlay, under the services that use it.
 *
 * <p>The journal holds the aim and each service's own values, never progress. Every plan is made
 * from it and a fresh snapshot, so starting, resuming and undoing are one computation.
 */
package swarmwright.replace;
