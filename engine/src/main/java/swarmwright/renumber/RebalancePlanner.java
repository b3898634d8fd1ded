package swarmwright.renumber;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import swarmwright.plan.Change;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.PlannedChange;
import swarmwright.safety.NodeAffinities;
import swarmwright.safety.SafetyChecks;
import swarmwright.services.Rebalance;
import swarmwright.swarm.Observation;

/**
 * Ends a job that drains nodes by spreading the tasks again. The restarts pass the same safety
 * checks as any others.
 */
public final class RebalancePlanner {
  private RebalancePlanner() {}

  public static Plan append(
      Plan job, SwarmSnapshot snapshot, Set<String> accepted, Duration patience) {
    if (job.changes().stream().noneMatch(Rollout::drains)) {
      return job;
    }
    Observation seen = NodeAffinities.in(snapshot.seen(), accepted);
    Obstacles obstacles = new Obstacles();
    List<PlannedChange> spread =
        Rebalance.plan(seen.cluster().orElseThrow(), obstacles).stream().toList();
    SafetyChecks.check(
        spread, seen, planned -> seen.own(), List.of(), accepted, patience, obstacles);
    obstacles.refuseIfAny("rebalance");
    List<PlannedChange> changes = new ArrayList<>(job.changes());
    int last = changes.size();
    while (changes.get(last - 1).change() instanceof Change.Inert) {
      last--;
    }
    changes.addAll(last, spread);
    return job.with(changes, obstacles.warnings());
  }
}
