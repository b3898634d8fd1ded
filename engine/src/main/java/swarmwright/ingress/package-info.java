/**
 * What is particular to the ingress network: bringing the nodes onto it, and proving that they hold
 * it.
 */
package swarmwright.ingress;
