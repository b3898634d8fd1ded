package swarmwright.gwbridge;

import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import swarmwright.address.Claim;
import swarmwright.address.Subnet;
import swarmwright.docker.SwarmPool;
import swarmwright.network.SubnetRequests;

/**
 * The swarm's pool, as a node is to have it.
 *
 * @param made the one that the swarm was made with
 * @param block the prefix length of a range that has yet to be picked for it
 * @param edits false if new subnets are only to keep out of it
 */
public record PoolIntent(SwarmPool made, SwarmPool pool, Optional<Integer> block, boolean edits) {
  public static final String NAME = "new overlays";

  /** Room for 8 overlays, if the pool has no more. */
  private static final int TIGHT_BITS = 3;

  /** The same, with its range once that is picked. */
  public Supplier<PoolIntent> place(SubnetRequests picks) {
    if (!pool.equals(made)) {
      picks.avoid(
          pool.subnets().stream()
              .map(range -> new Claim(range, Claim.Kind.OVERLAY, NAME, "", "", false))
              .toList());
    }
    if (block.isEmpty()) {
      return () -> this;
    }
    int tight = pool.subnetSize() - TIGHT_BITS;
    Supplier<Subnet> range = picks.needRoom(NAME, "", Math.min(block.get(), tight), tight);
    return () ->
        new PoolIntent(
            made,
            pool.with(
                Stream.concat(pool.ranges().stream(), Stream.of(range.get().toString())).toList()),
            Optional.empty(),
            edits);
  }
}
