package swarmwright.run;

import swarmwright.plan.Step;
import swarmwright.swarm.Diagnosis;

/** Who takes a run's steps: this process alone, or the hosts of a play. */
interface StepExecutor {
  /** Called before a part begins. False ends the run here, and leaves the rest to another. */
  boolean takesUp();

  /** Takes the present step, or it and some that follow, and moves the progress past them. */
  void take(Step step);

  /** How the present part's node stands. */
  Diagnosis diagnosis();

  /** Whether the lock, once taken, is also kept through the parts that need none. */
  boolean keepsLock();

  /** Completes "Remove the cause, then". */
  String remedy();
}
