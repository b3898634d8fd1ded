package swarmwright.run;

import swarmwright.plan.Step;
import swarmwright.swarm.Diagnosis;

/** Decides where a run's steps are taken: in this process, or on the hosts of a play. */
interface StepExecutor {
  /**
   * Called before a change begins. If it returns false, this process stops, and another manager
   * continues the run.
   */
  boolean takesUp();

  /**
   * Takes the current step, and perhaps some that follow it, and advances the run's state past
   * them. Returns false if the run must now wait, for the playbook or for the rest of its batch.
   */
  boolean take(Step step);

  /**
   * Takes the next {@code size} changes side by side. An executor that cannot do so leaves them to
   * be taken in turn.
   */
  default void takeTogether(int size) {}

  /** Reads the state of the node that the current change works on. */
  Diagnosis diagnosis();

  /** Whether the lock is also kept during the changes that do not need it. */
  boolean keepsLock();

  /** What the operator should run, as the end of the sentence "Remove the cause, then". */
  String remedy();
}
