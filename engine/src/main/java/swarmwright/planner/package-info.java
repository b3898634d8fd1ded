/**
 * Pure functions from what was observed and what is wished to a plan or a refusal. Nothing here
 * reads or writes.
 */
package swarmwright.planner;
