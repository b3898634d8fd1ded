package swarmwright.renumber;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.address.Subnet;
import swarmwright.docker.MovedPool;
import swarmwright.docker.Node;
import swarmwright.docker.SwarmPool;
import swarmwright.gwbridge.DaemonEdit;
import swarmwright.gwbridge.PoolIntent;
import swarmwright.gwbridge.Rebuild;
import swarmwright.plan.Change;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Step;
import swarmwright.plan.Unfinished;
import swarmwright.protocol.ErrorCode;
import swarmwright.protocol.Words;
import swarmwright.swarm.SwarmPools;

/**
 * Moves the pool from which the swarm gives overlays their subnets, which Docker's API cannot. The
 * leader takes it from its own state file, and any node may come to lead. So each node's file is
 * edited for the restart of its daemon. Then the swarm must hand out a subnet, and records the
 * pool.
 */
record PoolPlanner(SwarmSnapshot snapshot) {
  /** Room for 1,024 overlays. */
  private static final int MOST_BITS = 10;

  private SwarmPools pools() {
    return snapshot.pools();
  }

  PoolIntent intent(Goal goal, List<Subnet> reserved, Obstacles obstacles) {
    obstacles.addIf(
        goal.movesDefaultPool() && !goal.evicts(),
        ErrorCode.INVALID_SETTING,
        "move_default_pool moves the swarm's pool out of reserved_subnets and into pool. Set both");
    return goal.movesDefaultPool() && goal.evicts()
        ? outOf(reserved, goal.pool(), obstacles)
        : new PoolIntent(
            pools().made(), pools().inForce(snapshot.cluster()), Optional.empty(), false);
  }

  /** A pool that an earlier run has given to some node stands, so that a move can take several. */
  private PoolIntent outOf(List<Subnet> reserved, List<String> ranges, Obstacles obstacles) {
    SwarmPool old = pools().settled();
    Optional<SwarmPool> clear =
        Stream.concat(
                Stream.of(old),
                Stream.concat(
                    begun().stream(),
                    pools().files().keySet().stream()
                        .sorted()
                        .flatMap(id -> pools().of(id).stream())))
            .filter(pool -> !pool.overlapsAny(reserved))
            .findFirst();
    if (clear.isPresent()) {
      return to(clear.get(), obstacles);
    }
    checkNodes(obstacles);
    int half =
        1
            + ranges.stream()
                .flatMap(range -> Subnet.around(range).stream())
                .filter(Subnet::isIpv4)
                .mapToInt(Subnet::prefixLength)
                .min()
                .orElse(0);
    return new PoolIntent(
        pools().made(),
        old.with(
            old.subnets().stream()
                .filter(range -> reserved.stream().noneMatch(range::overlaps))
                .map(Subnet::toString)
                .toList()),
        Optional.of(Math.max(half, old.subnetSize() - MOST_BITS)),
        true);
  }

  /** The journal is written before the node's file. */
  private Optional<SwarmPool> begun() {
    return snapshot.journal().map(Unfinished::change).orElse(null) instanceof Rebuild rebuild
        ? rebuild
            .daemon()
            .flatMap(DaemonEdit::swarmPool)
            .map(edit -> edit.after().over(pools().made()))
        : Optional.empty();
  }

  PoolIntent saved(PoolMove move, Obstacles stale) {
    stale.addIf(
        !List.of(move.from(), move.to()).contains(pools().settled()),
        ErrorCode.STALE_PLAN,
        "The swarm's pool was " + move.from() + ", and is now " + pools().settled());
    return to(move.to(), stale);
  }

  private PoolIntent to(SwarmPool pool, Obstacles obstacles) {
    if (!nodeIds().stream().allMatch(id -> pools().of(id).equals(List.of(pool)))) {
      checkNodes(obstacles);
    }
    return new PoolIntent(pools().made(), pool, Optional.empty(), true);
  }

  private void checkNodes(Obstacles obstacles) {
    for (HostSurvey host : snapshot.hosts().values()) {
      String name = host.node().hostname();
      obstacles.addIf(
          host.survey().swarmPools().isEmpty(),
          ErrorCode.DAEMON_CONFIG_UNUSABLE,
          "The swarm's pool is in "
              + host.survey().info().rootDir()
              + "/swarm/docker-state.json on "
              + name
              + ", which this run cannot read. Use the playbook renumber, with become");
      obstacles.addIf(
          host.node().docker0().isEmpty(),
          ErrorCode.DAEMON_CONFIG_UNUSABLE,
          "The daemon of "
              + name
              + " has no default bridge, without which its restart for the swarm's pool cannot be"
              + " told from none. Leave move_default_pool out");
    }
  }

  private Set<String> nodeIds() {
    return snapshot.hosts().values().stream()
        .map(host -> host.node().id())
        .filter(id -> snapshot.cluster().node(id).isPresent())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** The plan, with the proof and the record if it leaves every node with the pool. */
  Plan finish(Plan plan, PoolIntent intent) {
    Optional<SwarmPool> aim =
        intent.block().isEmpty()
            ? Optional.of(intent.pool())
            : PoolMove.of(plan, snapshot).map(PoolMove::to);
    if (!intent.edits() || aim.isEmpty() || !snapshot.unread().isEmpty()) {
      return plan;
    }
    SwarmPool pool = aim.get();
    Set<String> edited =
        plan.changes().stream()
            .filter(planned -> PoolMove.editIn(planned).isPresent())
            .flatMap(planned -> planned.change().nodeIds().stream())
            .collect(Collectors.toSet());
    List<Node> lacking =
        snapshot.cluster().nodes().stream()
            .filter(
                node -> !edited.contains(node.id()) && !pools().of(node.id()).equals(List.of(pool)))
            .toList();
    List<String> warnings =
        lacking.isEmpty()
            ? List.of()
            : List.of(
                "This run does not give the pool "
                    + pool
                    + " to "
                    + Words.some("node", lacking.stream().map(Node::name).toList())
                    + ". While such a node leads the swarm, new overlays come from another.");
    Set<String> ids = nodeIds();
    Optional<MovedPool> moved =
        Optional.of(new MovedPool(pool, ids)).filter(unused -> !pool.equals(pools().made()));
    boolean isDone =
        edited.isEmpty()
            && pools().recorded().equals(pool)
            && pools().moved().map(known -> known.nodeIds().containsAll(ids)).orElse(true)
            && snapshot.cluster().networks().stream()
                .noneMatch(network -> network.name().equals(PoolStep.TRIAL));
    List<PlannedChange> changes = new ArrayList<>(plan.changes());
    // A node that is down is in no run, and must not keep the others from their proof.
    if (!isDone && lacking.stream().noneMatch(node -> ids.contains(node.id()))) {
      changes.add(
          PlannedChange.of(
              new Change.Housekeeping("take new overlays from " + Words.list(pool.ranges())),
              List.of(
                  Step.onManager(
                      new PoolStep.ProvePool(pool),
                      "Prove that the swarm gives a new overlay a subnet of "
                          + Words.list(pool.ranges())),
                  Step.onManager(
                      new PoolStep.RecordPool(moved),
                      moved.isPresent()
                          ? "Record the pool, and the nodes that have it, in a swarm config"
                          : "Remove the record of the moved pool"))));
    }
    return plan.with(changes, warnings);
  }
}
