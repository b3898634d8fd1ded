/** The machine that the engine runs on: programs, routes, links, raw sockets and the clock. */
package swarmwright.platform;
