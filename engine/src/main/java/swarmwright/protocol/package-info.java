/** The JSON that goes in and comes out: request, option binding and result. Gson lives here. */
package swarmwright.protocol;
