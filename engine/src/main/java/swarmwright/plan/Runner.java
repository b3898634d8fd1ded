package swarmwright.plan;

import java.util.function.Supplier;
import java.util.stream.Stream;
import swarmwright.protocol.Failure;

/** Carries out journalled work, and turns a failure into a rollback or an exact account. */
public final class Runner {
  private Runner() {}

  /**
   * Runs {@code forward}, and if that fails, {@code undo}.
   *
   * @param undo puts things back, deletes the journal, and says in a sentence how things stand
   * @param stranded says how things stand and what to run when the undo has failed too
   */
  public static void finishOrUndo(
      Run run, Runnable forward, Supplier<String> undo, Supplier<String> stranded) {
    try {
      forward.run();
    } catch (RuntimeException e) {
      throw undoAfter(run, failure(e), undo, stranded);
    }
  }

  /** Runs {@code undo}, and returns the failure to report. */
  public static Failure undoAfter(
      Run run, Failure cause, Supplier<String> undo, Supplier<String> stranded) {
    if (cause.code() == PlanCode.LOCK_LOST) {
      return cause;
    }
    String why = Words.sentence(cause.getMessage());
    run.progress(why + " Putting things back.");
    try {
      return new Failure(PlanCode.ROLLED_BACK, why + " " + undo.get());
    } catch (RuntimeException e) {
      Failure second = failure(e);
      return second.code() == PlanCode.LOCK_LOST
          ? second
          : new Failure(
              PlanCode.UNFINISHED,
              why
                  + " Putting things back failed too: "
                  + Words.sentence(second.getMessage())
                  + " "
                  + stranded.get());
    }
  }

  /** A defect is reported by its kind and place; its message might quote anything. */
  public static Failure failure(Throwable thrown) {
    if (thrown instanceof Failure failure) {
      return failure;
    }
    String place =
        Stream.of(thrown.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith("swarmwright."))
            .findFirst()
            .map(frame -> " in " + frame.getFileName() + ", line " + frame.getLineNumber())
            .orElse("");
    return new Failure(
        PlanCode.INTERNAL_ERROR,
        "The engine met an error that it did not expect ("
            + thrown.getClass().getSimpleName()
            + place
            + "). Please report it.");
  }
}
