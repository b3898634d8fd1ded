package swarmwright.run;

import swarmwright.plan.Step;
import swarmwright.swarm.Diagnosis;

/** Takes every step in this process, through the daemons that it can reach. */
record LocalExecutor(Session session, StepRunner context, RunState state) implements StepExecutor {
  @Override
  public boolean takesUp() {
    return true;
  }

  @Override
  public boolean take(Step step) {
    session.progress(state.line());
    context.perform(step);
    state.step++;
    return true;
  }

  @Override
  public Diagnosis diagnosis() {
    return context.diagnosis();
  }

  @Override
  public boolean keepsLock() {
    return false;
  }

  @Override
  public String remedy() {
    return context.change().remedy();
  }
}
