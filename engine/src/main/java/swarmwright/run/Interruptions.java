package swarmwright.run;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Step;
import swarmwright.plan.StepKind;

/**
 * Measures how long each change interrupts something, on the clock of the host that leads the run.
 */
final class Interruptions {
  record Entry(String what, long seconds, boolean isPlainDrain) {}

  final List<Entry> entries = new ArrayList<>();

  // Milliseconds on the wall clock, since they pass between processes. They are 0 until known.
  private long since;
  private long until;
  private boolean isResumed;

  /** Counts from {@code then}, when an earlier run began the change that this run takes over. */
  void resume(Instant then) {
    since = then.toEpochMilli();
    isResumed = true;
  }

  /** Keeps the outage open until the undo has ended. */
  void prolong() {
    until = 0;
  }

  /** Records that the change has reached the step at {@code index}, or its end. */
  void reach(PlannedChange planned, int index, Instant now) {
    List<Step> steps = planned.steps();
    if (since == 0 && steps.stream().limit(index + 1L).anyMatch(Interruptions::begins)) {
      since = now.toEpochMilli();
    }
    if (since != 0 && until == 0 && steps.stream().skip(index).noneMatch(Interruptions::ends)) {
      until = now.toEpochMilli();
    }
  }

  void close(PlannedChange planned, Instant now) {
    reach(planned, planned.steps().size(), now);
    if (since != 0) {
      planned
          .change()
          .outage()
          .ifPresent(
              outage ->
                  entries.add(
                      new Entry(
                          outage.what()
                              + (isResumed ? " (counted from the run that was cut short)" : ""),
                          Math.max(0, until - since + 999) / 1000,
                          outage.isPlainDrain() && !isResumed)));
    }
    since = 0;
    until = 0;
    isResumed = false;
  }

  private static boolean begins(Step step) {
    return !step.interrupts().isEmpty() || step.kind() instanceof StepKind.Drains;
  }

  private static boolean ends(Step step) {
    return step.kind() instanceof StepKind.EndsOutage;
  }

  /** The result's key {@code interruptions}. */
  List<Map<String, Object>> describe() {
    return entries.stream()
        .map(entry -> Map.<String, Object>of("what", entry.what(), "seconds", entry.seconds()))
        .toList();
  }

  boolean isOpen() {
    return since != 0 && until == 0;
  }
}
