/**
 * A plan and its parts. All of it is data, which can be written as JSON and read on another host.
 */
package swarmwright.plan;
