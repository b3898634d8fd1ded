package swarmwright.modules;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.network.ContainerMoves;
import swarmwright.network.DeclaredNetwork;
import swarmwright.network.DesiredNetwork;
import swarmwright.network.Differences;
import swarmwright.plan.Change;
import swarmwright.plan.NetworkTransition;
import swarmwright.services.NetworkChange;
import swarmwright.services.Replacement;

/**
 * The result for one network, with community.docker's keys and its rules for when each appears.
 *
 * @param wasJoined whether a worker has connected a container to an overlay that it could not see
 */
record NetworkReport(
    String name,
    DeclaredNetwork desired,
    Optional<NetworkSpec> before,
    Optional<Change> change,
    boolean wasJoined,
    Optional<Network> after,
    boolean isVerbose,
    boolean wantsDiff) {
  boolean changed() {
    return change.isPresent() || wasJoined;
  }

  Map<String, @Nullable Object> keys() {
    Map<String, @Nullable Object> keys = new LinkedHashMap<>();
    keys.put("changed", changed());
    if (isVerbose || !desired.isPresent()) {
      keys.put("actions", actions());
    }
    if (isVerbose || wantsDiff) {
      keys.put("diff", diff());
    }
    if (desired.isPresent()) {
      keys.put("network", after.map(Network::document).orElse(null));
    }
    return keys;
  }

  private Stream<Replacement> ofNetwork() {
    return change.orElse(null) instanceof NetworkChange network
        ? network.networks().stream()
        : Stream.empty();
  }

  private List<String> actions() {
    List<String> actions = new ArrayList<>();
    Optional<NetworkTransition> transition =
        change.flatMap(Change::replaces).filter(each -> each.removes() || before.isEmpty());
    ofNetwork()
        .flatMap(each -> ContainerMoves.leaving(each, false).stream())
        .forEach(container -> actions.add("Disconnected container " + container.name()));
    transition
        .filter(NetworkTransition::removes)
        .ifPresent(each -> actions.add("Removed network " + name));
    transition
        .flatMap(NetworkTransition::to)
        .ifPresent(
            spec ->
                actions.add("Created network " + spec.name() + " with driver " + spec.driver()));
    ofNetwork()
        .flatMap(
            each ->
                each.after().stream()
                    .filter(
                        container -> transition.isPresent() || !container.isAmong(each.before())))
        .forEach(container -> actions.add("Connected container " + container.name()));
    return actions;
  }

  private Optional<NetworkSpec> target() {
    return change.flatMap(Change::replaces).flatMap(NetworkTransition::to);
  }

  private DeclaredNetwork picked() {
    Optional<NetworkSpec> target = target();
    return desired.addressing() == DesiredNetwork.Addressing.AUTO && target.isPresent()
        ? desired.at(target.get())
        : desired;
  }

  Map<String, @Nullable Object> diff() {
    List<Differences.Difference> differences =
        before
            .filter(unused -> desired.isPresent())
            .map(spec -> Differences.between(picked(), spec))
            .orElse(List.of());
    Map<String, @Nullable Object> diff = new LinkedHashMap<>();
    if (desired.isPresent()) {
      diff.put("differences", differences.stream().map(Differences.Difference::name).toList());
    }
    if (wantsDiff) {
      Map<String, @Nullable Object> was = new LinkedHashMap<>(Map.of("exists", before.isPresent()));
      Map<String, @Nullable Object> will =
          new LinkedHashMap<>(Map.of("exists", desired.isPresent()));
      ofNetwork()
          .forEach(
              each ->
                  Stream.concat(
                          ContainerMoves.leaving(each, false).stream(),
                          each.after().stream()
                              .filter(container -> !container.isAmong(each.before())))
                      .forEach(
                          container -> {
                            was.put(
                                "connected." + container.name(), container.isAmong(each.before()));
                            will.put(
                                "connected." + container.name(), container.isAmong(each.after()));
                          }));
      List<Differences.Difference> shown = new ArrayList<>(differences);
      before.ifPresent(
          old -> target().ifPresent(next -> shown.addAll(Differences.dropped(desired, old, next))));
      for (Differences.Difference difference : shown) {
        was.put(difference.name(), difference.before());
        will.put(difference.name(), difference.after());
      }
      diff.putAll(Map.of("before", was, "after", will));
    }
    return diff;
  }
}
