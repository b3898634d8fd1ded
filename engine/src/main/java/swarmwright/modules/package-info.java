/** The modules: each turns its options into an intent, and the outcome into a result. */
package swarmwright.modules;
