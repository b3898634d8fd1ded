package swarmwright.renumber;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.address.Subnet;
import swarmwright.docker.MovedPool;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Swarm;
import swarmwright.docker.SwarmPool;
import swarmwright.network.NetworkSwap;
import swarmwright.plan.Notes;
import swarmwright.plan.StepContext;
import swarmwright.plan.StepKind;
import swarmwright.protocol.ErrorCode;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;
import swarmwright.services.Detour;
import swarmwright.swarm.NetworkRef;

/** The steps that end a move of the swarm's pool, once every node has it. */
public sealed interface PoolStep extends StepKind {
  /** The overlay that shows where the swarm takes subnets from. */
  String TRIAL = "swarmwright-pool-trial";

  record ProvePool(SwarmPool pool) implements PoolStep {
    @Override
    public void perform(StepContext context) {
      NetworkRef trial = new NetworkRef(TRIAL, false, true);
      NetworkSwap swap = new NetworkSwap(context);
      context.observer().read(trial).ifPresent(left -> swap.remove(trial, left.id()));
      swap.create(
          trial,
          NetworkSpec.blank(TRIAL, "overlay", false)
              .with(TRIAL, List.of(), Map.of(), Detour.LABELS));
      Network made = context.observer().require(trial);
      swap.remove(trial, made.id());
      List<Subnet> given = made.spec().subnets();
      if (given.stream()
          .noneMatch(subnet -> pool.subnets().stream().anyMatch(range -> range.contains(subnet)))) {
        throw new Failure(
            ErrorCode.NOT_AS_REQUESTED,
            "Every node has the pool "
                + pool
                + ", but the swarm gave a new overlay "
                + Words.list(given)
                + ". Give each new overlay a subnet, or apply the way back.");
      }
    }

    @Override
    public Optional<String> proof(Notes notes) {
      return Optional.of(
          "Verified that a new overlay gets a subnet of " + Words.list(pool.ranges()));
    }
  }

  /** With no {@code moved} pool, the swarm is back on the one that it was made with. */
  record RecordPool(Optional<MovedPool> moved) implements PoolStep {
    @Override
    public void perform(StepContext context) {
      Swarm swarm = context.manager().swarm();
      context
          .waiter()
          .until(
              "the swarm to record its pool",
              () -> {
                if (swarm.movedPool().equals(moved)) {
                  return List.of();
                }
                swarm.recordPool(moved);
                return List.of("the record has yet to be checked");
              });
    }
  }
}
