/**
 * For each kind of step: the guard that is asked just before it, and how it is done and seen to be
 * done.
 */
package swarmwright.action;
