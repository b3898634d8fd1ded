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
   * them.
   */
  void take(Step step);

  /** Reads the state of the node that the current change works on. */
  Diagnosis diagnosis();

  /** Whether the lock is also kept during the changes that do not need it. */
  boolean keepsLock();

  /** What the operator should run, as the end of the sentence "Remove the cause, then". */
  String remedy();
}
