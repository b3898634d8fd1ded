package swarmwright.run;

import java.util.List;
import swarmwright.plan.Change;

/**
 * How a run ended that did not fail.
 *
 * @param isForecast whether it only says what would be done
 * @param done the changes that were made, or would be
 */
public record Outcome(boolean isForecast, List<Change> done) {}
