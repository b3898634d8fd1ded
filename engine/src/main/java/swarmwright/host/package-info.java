/** The machine that the engine runs on: its programs, processes, routes and links. */
package swarmwright.host;
