/**
 * What changes share about services: restarting them, holding their tasks on their nodes, and
 * restoring their specs.
 */
package swarmwright.services;
