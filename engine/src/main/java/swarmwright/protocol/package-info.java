/** The JSON that goes in and comes out: request, option binding and result. */
package swarmwright.protocol;
