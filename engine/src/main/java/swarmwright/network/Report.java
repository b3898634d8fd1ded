package swarmwright.network;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import swarmwright.docker.Connection;
import swarmwright.docker.Network;
import swarmwright.plan.Run;

/** The result for one network, with community.docker's keys and rules for when each appears. */
record Report(Run run, Change change, boolean changed, Optional<Network> after) {
  Map<String, @Nullable Object> keys() {
    boolean present = change.wish().isPresent();
    boolean verbose = run.checkMode() || run.args().get(Connection.DEBUG);
    Map<String, @Nullable Object> keys = new LinkedHashMap<>();
    keys.put("changed", changed);
    if (verbose || !present) {
      keys.put("actions", actions());
    }
    if (verbose || run.wantsDiff()) {
      keys.put("diff", diff());
    }
    if (present) {
      keys.put("network", after.map(Network::document).orElse(null));
    }
    return keys;
  }

  private List<String> actions() {
    List<String> actions = new ArrayList<>();
    change
        .guests()
        .leaving()
        .forEach(guest -> actions.add("Disconnected container " + guest.name()));
    change.removed().ifPresent(network -> actions.add("Removed network " + network.name()));
    change
        .created()
        .ifPresent(
            spec ->
                actions.add("Created network " + spec.name() + " with driver " + spec.driver()));
    change.guests().arriving().forEach(guest -> actions.add("Connected container " + guest.name()));
    return actions;
  }

  Map<String, Object> diff() {
    Map<String, Object> diff = new LinkedHashMap<>();
    if (change.wish().isPresent()) {
      diff.put(
          "differences", change.differences().stream().map(Differences.Difference::name).toList());
    }
    if (run.wantsDiff()) {
      List<Differences.Difference> all = new ArrayList<>();
      all.add(
          new Differences.Difference(
              "exists", change.existing().isPresent(), change.wish().isPresent()));
      change
          .guests()
          .leaving()
          .forEach(
              guest ->
                  all.add(new Differences.Difference("connected." + guest.name(), true, false)));
      change
          .guests()
          .arriving()
          .forEach(
              guest ->
                  all.add(new Differences.Difference("connected." + guest.name(), false, true)));
      all.addAll(change.differences());
      Map<String, @Nullable Object> before = new LinkedHashMap<>();
      Map<String, Object> after = new LinkedHashMap<>();
      for (Differences.Difference difference : all) {
        before.put(difference.name(), difference.before());
        after.put(difference.name(), difference.after());
      }
      diff.put("before", before);
      diff.put("after", after);
    }
    return diff;
  }
}
