/**
 * The core of planning: plans, steps and refusals as data, and what a capability must offer to have
 * them run.
 */
package swarmwright.plan;
