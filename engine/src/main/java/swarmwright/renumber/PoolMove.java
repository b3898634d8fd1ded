package swarmwright.renumber;

import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.docker.SwarmPool;
import swarmwright.gwbridge.DaemonEdit;
import swarmwright.gwbridge.PoolEdit;
import swarmwright.gwbridge.Rebuild;
import swarmwright.plan.Plan;
import swarmwright.plan.PlannedChange;

/** A move of the swarm's own pool, as a saved plan has it. */
public record PoolMove(SwarmPool from, SwarmPool to) {
  /** Empty if the plan leaves the pool alone. */
  public static Optional<PoolMove> of(Plan plan, SwarmSnapshot snapshot) {
    return Stream.concat(
            plan.steps().stream()
                .flatMap(
                    step ->
                        step.kind() instanceof PoolStep.ProvePool proof
                            ? Stream.of(proof.pool())
                            : Stream.empty()),
            plan.changes().stream()
                .flatMap(planned -> editIn(planned).stream())
                .map(edit -> edit.after().over(snapshot.pools().made())))
        .findFirst()
        .map(to -> new PoolMove(snapshot.pools().settled(), to));
  }

  static Optional<PoolEdit> editIn(PlannedChange planned) {
    return planned.change() instanceof Rebuild rebuild
        ? rebuild.daemon().flatMap(DaemonEdit::swarmPool)
        : Optional.empty();
  }

  PoolMove reversed() {
    return new PoolMove(/* from= */ to, /* to= */ from);
  }
}
