/**
 * The runner: the only code that knows check mode, the lock, the journal, resuming, undoing,
 * deadlines and progress.
 */
package swarmwright.run;
