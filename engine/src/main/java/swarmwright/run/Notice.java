package swarmwright.run;

import java.util.function.Predicate;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Unfinished;

/** What the operator is to read if the playbook is interrupted, when no engine can be asked. */
final class Notice {
  private Notice() {}

  /** For the step that is about to be taken. */
  static String of(RunState state) {
    PlannedChange planned = state.current();
    boolean isMidway = planned.resumes().isPresent() || state.direction == RunState.Direction.BACK;
    Predicate<String> isReached =
        name ->
            isMidway
                || planned.steps().stream()
                    .limit(state.step + 1L)
                    .anyMatch(step -> step.interrupts().contains(name));
    if (state.isInBatch()) {
      return interrupted(
          "rebuild " + state.batch.size() + " nodes together",
          "Published ports may be closed on those that are drained. ");
    }
    return interrupted(
        planned.change().summary(),
        state.interruptions.isOpen()
            ? (planned.change().closes(isReached) + " ").stripLeading()
            : "");
  }

  private static String interrupted(String work, String closed) {
    return "The playbook was interrupted in its work to "
        + work
        + ". That stops after the step in hand, and nothing is put back. "
        + closed
        + Unfinished.WAYS_ON;
  }
}
