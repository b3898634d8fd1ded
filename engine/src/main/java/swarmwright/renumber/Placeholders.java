package swarmwright.renumber;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.address.Subnet;
import swarmwright.address.SubnetPicker;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.pipeline.Intent;
import swarmwright.pipeline.Planner;
import swarmwright.plan.Change;
import swarmwright.plan.Plan;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Step;
import swarmwright.protocol.Words;
import swarmwright.renumber.PlaceholderStep.HoldRange;
import swarmwright.renumber.PlaceholderStep.ReleaseRange;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Observation;

/**
 * Keeps a swarm's later overlays out of the reserved parts of its pool, unless that pool is moved.
 */
final class Placeholders {
  private Placeholders() {}

  /**
   * The ranges to hold: those that are held, and the reserved parts of the pool unless that is all
   * of it.
   */
  static List<Subnet> wanted(SwarmSnapshot snapshot, List<Subnet> reserved) {
    Set<Subnet> ranges = heldOrReserved(snapshot, reserved);
    return reservedPool(snapshot, reserved).isEmpty()
        ? ranges.stream().filter(SubnetPicker.outermost(ranges)::contains).toList()
        : snapshot.cluster().heldRanges();
  }

  /** The swarm's pool, if all of it is held or reserved. */
  static List<Subnet> reservedPool(SwarmSnapshot snapshot, List<Subnet> reserved) {
    // A placeholder may be left from a pool that has since been moved.
    List<Subnet> ranges =
        heldOrReserved(snapshot, reserved).stream()
            .flatMap(
                range -> poolOf(snapshot).stream().flatMap(pool -> pool.shared(range).stream()))
            .toList();
    return !ranges.isEmpty()
            && SubnetPicker.addresses(ranges).compareTo(SubnetPicker.addresses(poolOf(snapshot)))
                >= 0
        ? poolOf(snapshot)
        : List.of();
  }

  private static Set<Subnet> heldOrReserved(SwarmSnapshot snapshot, List<Subnet> reserved) {
    Set<Subnet> ranges = new LinkedHashSet<>(snapshot.cluster().heldRanges());
    poolOf(snapshot)
        .forEach(range -> reserved.forEach(other -> range.shared(other).ifPresent(ranges::add)));
    return ranges;
  }

  private static List<Subnet> poolOf(SwarmSnapshot snapshot) {
    return snapshot.pools().inForce(snapshot.cluster()).subnets();
  }

  /** Plans the intent, with the placeholders that go before it and those that come after it. */
  static Plan plan(Intent intent, SwarmSnapshot snapshot, List<Subnet> wanted, List<String> notes) {
    ClusterState cluster = snapshot.cluster();
    List<Step> releases = new ArrayList<>();
    List<Network> staying = new ArrayList<>();
    List<Subnet> missing = new ArrayList<>(wanted);
    for (Network network : cluster.networks()) {
      Optional<Subnet> range =
          Subnet.around(network.spec().labels().getOrDefault(NetworkSpec.PLACEHOLDER, ""));
      if (range.isPresent() && !wanted.contains(range.get())) {
        releases.add(
            Step.onManager(
                new ReleaseRange(range.get().toString()),
                "Let the swarm hand out " + range.get() + " again"));
      } else {
        staying.add(network);
        range.filter(unused -> !cluster.usersOf(network).isEmpty()).ifPresent(missing::remove);
      }
    }
    Observation seen = snapshot.seen();
    ClusterState rest =
        new ClusterState(
            staying, cluster.peers(), cluster.nodes(), cluster.services(), cluster.tasks());
    Plan plan = Planner.plan(intent, seen.with(Optional.of(rest)), snapshot.journal());

    List<PlannedChange> changes = new ArrayList<>(plan.changes());
    if (!releases.isEmpty()) {
      changes.add(
          plan.resumedChanges(),
          PlannedChange.of(new Change.Housekeeping("release reserved ranges"), releases));
    }
    if (!missing.isEmpty()) {
      Change change = new Change.Housekeeping("keep new overlays out of " + Words.list(missing));
      changes.add(PlannedChange.of(change, missing.stream().map(Placeholders::holding).toList()));
    }
    return plan.with(changes, notes);
  }

  private static Step holding(Subnet range) {
    return Step.onManager(
        new HoldRange(range.toString()),
        "Keep new overlays out of "
            + range
            + ", with a placeholder network and a service that has no tasks");
  }
}
