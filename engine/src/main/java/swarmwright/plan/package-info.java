/** What every operation shares: steps, waits with deadlines, refusals, the journal and its lock. */
package swarmwright.plan;
