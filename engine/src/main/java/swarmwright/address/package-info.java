/** Subnets, their overlap and their capacity. */
package swarmwright.address;
