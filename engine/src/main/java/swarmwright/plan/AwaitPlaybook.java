package swarmwright.plan;

/** The step of a {@link Change.Pause}. No engine runs meanwhile, so none could renew the lock. */
public record AwaitPlaybook() implements StepKind, StepKind.Check {
  @Override
  public void perform(StepContext context) {
    context.releaseLock();
  }
}
