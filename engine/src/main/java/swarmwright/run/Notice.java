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
    if (state.isInBatch()) {
      return interrupted(
          "rebuild " + state.batch.size() + " nodes together",
          "Published ports may be closed on those that are drained. ");
    }
    return interrupted(
        part.change().summary(),
        state.interruptions.isOpen() ? (part.change().closes(isReached) + " ").stripLeading() : "");
  }

  private static String interrupted(String work, String closed) {
    return "The playbook was interrupted in its work to "
        + work
        + ". That stops after the step in hand, and nothing is put back. "
        + closed
        + Unfinished.WAYS_ON;
  }
}
