/** The one way of every change of a network: survey, plan, check, apply and prove. */
package swarmwright.pipeline;
