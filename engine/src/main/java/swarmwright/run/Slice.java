package swarmwright.run;

import java.util.function.Predicate;
import swarmwright.plan.Act;

/**
 * The steps of a plan that one call takes.
 *
 * @param keepsJournal whether a later call goes on with the work
 * @param undoesAll whether, after a failure, this call puts everything back, and not only its own
 *     steps
 */
public record Slice(Predicate<Act> includes, boolean keepsJournal, boolean undoesAll) {
  public static final Slice ALL = new Slice(act -> true, false, true);
}
