package swarmwright.renumber;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.address.Subnet;
import swarmwright.address.SubnetPicker;
import swarmwright.cluster.ClusterState;
import swarmwright.cluster.Observation;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.plan.Act.HoldRange;
import swarmwright.plan.Act.ReleaseRange;
import swarmwright.plan.Change;
import swarmwright.plan.Part;
import swarmwright.plan.Plan;
import swarmwright.plan.Step;
import swarmwright.planner.Intent;
import swarmwright.planner.Planner;
import swarmwright.protocol.Words;

/**
 * A swarm's own pool is fixed when it is made. Placeholders keep its later overlays out of the
 * reserved parts.
 */
final class Placeholders {
  private Placeholders() {}

  /**
   * The ranges to hold: those that are held, and the reserved parts of the pool unless that is all
   * of it.
   */
  static List<Subnet> wanted(Estate estate, List<Subnet> reserved) {
    Set<Subnet> ranges = heldOrReserved(estate, reserved);
    return reservedPool(estate, reserved).isEmpty()
        ? ranges.stream().filter(SubnetPicker.outermost(ranges)::contains).toList()
        : estate.cluster().heldRanges();
  }

  /** The swarm's pool, if all of it is held or reserved. */
  static List<Subnet> reservedPool(Estate estate, List<Subnet> reserved) {
    Set<Subnet> ranges = heldOrReserved(estate, reserved);
    return !ranges.isEmpty()
            && SubnetPicker.addresses(ranges).compareTo(SubnetPicker.addresses(poolOf(estate))) >= 0
        ? poolOf(estate)
        : List.of();
  }

  private static Set<Subnet> heldOrReserved(Estate estate, List<Subnet> reserved) {
    Set<Subnet> ranges = new LinkedHashSet<>(estate.cluster().heldRanges());
    poolOf(estate)
        .forEach(range -> reserved.forEach(other -> range.shared(other).ifPresent(ranges::add)));
    return ranges;
  }

  private static List<Subnet> poolOf(Estate estate) {
    return estate.swarmPool().stream().flatMap(range -> Subnet.around(range).stream()).toList();
  }

  /** Plans the intent, with the placeholders that go before it and those that come after it. */
  static Plan plan(Intent intent, Estate estate, List<Subnet> wanted, List<String> notes) {
    ClusterState cluster = estate.cluster();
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
    Observation seen = estate.seen();
    ClusterState rest =
        new ClusterState(
            staying, cluster.peers(), cluster.nodes(), cluster.services(), cluster.tasks());
    Plan plan = Planner.plan(intent, seen.with(Optional.of(rest)), estate.journal());

    List<Part> parts = new ArrayList<>(plan.parts());
    if (!releases.isEmpty()) {
      parts.add(
          plan.resumedParts(),
          Part.of(new Change.Reservation("release reserved ranges"), releases));
    }
    if (!missing.isEmpty()) {
      parts.add(
          Part.of(
              new Change.Reservation("keep new overlays out of " + Words.list(missing)),
              missing.stream()
                  .map(
                      range ->
                          Step.onManager(
                              new HoldRange(range.toString()),
                              "Keep new overlays out of "
                                  + range
                                  + ", with a placeholder network and a service that has no tasks"))
                  .toList()));
    }
    return plan.with(parts, notes);
  }
}
