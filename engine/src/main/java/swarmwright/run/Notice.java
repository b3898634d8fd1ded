package swarmwright.run;

import java.util.function.Predicate;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Unfinished;

/** What the operator is to read if the playbook is interrupted, when no engine can be asked. */
final class Notice {
  private Notice() {}

  /** For the step that is about to be taken. */
  static String of(RunState state) {
    PlannedChange part = state.part();
    boolean isMidway = part.resumes().isPresent() || state.direction == RunState.Direction.BACK;
    Predicate<String> isReached =
        name ->
            isMidway
                || part.steps().stream()
                    .limit(state.step + 1L)
                    .anyMatch(step -> step.interrupts().contains(name));
    return "The playbook was interrupted in its work to "
        + part.change().summary()
        + ". That stops after the step in hand, and nothing is put back. "
        + (state.interruptions.isOpen()
            ? (part.change().closes(isReached) + " ").stripLeading()
            : "")
        + Unfinished.WAYS_ON;
  }
}
