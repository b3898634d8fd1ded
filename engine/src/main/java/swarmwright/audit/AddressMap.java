package swarmwright.audit;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import swarmwright.address.Claim;
import swarmwright.address.Subnet;
import swarmwright.host.Route;
import swarmwright.node.LocalNetwork;
import swarmwright.plan.Words;

/** Every range in use, in address order, and which of them collide. */
final class AddressMap {
  /** In the order in which a network is the one to move. */
  private enum Kind {
    BRIDGE,
    OVERLAY,
    ROUTE,
    RESERVED
  }

  private record Key(Subnet subnet, Kind kind, String name) {}

  /** One range, however many nodes have it. With no {@code nodes}, it applies on all of them. */
  private record Range(
      Key key, Optional<Net> network, Map<String, String> nodes, Set<String> clashes) {
    String title() {
      return switch (key.kind()) {
        case OVERLAY, BRIDGE -> "network " + key.name() + " (" + key.subnet() + ")";
        case ROUTE -> "route " + key.subnet() + " (" + key.name() + ")";
        case RESERVED -> "reserved subnet " + key.subnet();
      };
    }
  }

  private final Map<Key, Range> ranges = new LinkedHashMap<>();
  private final List<Finding> findings = new ArrayList<>();

  AddressMap(Snapshot snapshot, List<Net> networks, List<Subnet> reserved) {
    for (Net network : networks) {
      // Macvlan and ipvlan networks share their parent's subnet by design.
      if (!snapshot.isGhost(network)
          && (network.isOverlay() || network.spec().driver().equals("bridge"))) {
        for (Subnet subnet : network.spec().subnets()) {
          Range range =
              range(
                  new Key(subnet, network.isOverlay() ? Kind.OVERLAY : Kind.BRIDGE, network.name()),
                  Optional.of(network));
          if (!network.isOverlay()) {
            network
                .copies()
                .forEach(copy -> range.nodes().put(copy.survey().key(), copy.survey().hostname()));
          }
        }
      }
    }
    snapshot.surveys().forEach(this::addRoutes);
    reserved.forEach(subnet -> range(new Key(subnet, Kind.RESERVED, "reserved"), Optional.empty()));
    sweep();
  }

  List<Finding> findings() {
    return findings;
  }

  List<Map<String, Object>> describe() {
    return sorted().stream()
        .<Map<String, Object>>map(
            range ->
                new TreeMap<>(
                    Map.of(
                        "subnet",
                        range.key().subnet().toString(),
                        "kind",
                        range.key().kind().name().toLowerCase(Locale.ROOT),
                        "name",
                        range.key().name(),
                        "start",
                        range.key().subnet().start(),
                        "size",
                        range.key().subnet().size(),
                        "nodes",
                        List.copyOf(range.nodes().values()),
                        "overlaps",
                        List.copyOf(range.clashes()))))
        .toList();
  }

  private void addRoutes(Survey survey) {
    Set<Subnet> foreign =
        survey.report().claims(network -> true).stream()
            .map(Claim::subnet)
            .collect(Collectors.toSet());
    Set<String> bridges =
        survey.held().stream().map(LocalNetwork::device).collect(Collectors.toSet());
    for (Route route : survey.report().routes()) {
      Subnet.around(route.destination())
          .filter(subnet -> foreign.contains(subnet) && !bridges.contains(route.device()))
          .ifPresent(
              subnet ->
                  range(new Key(subnet, Kind.ROUTE, route.device()), Optional.empty())
                      .nodes()
                      .put(survey.key(), survey.hostname()));
    }
  }

  private Range range(Key key, Optional<Net> network) {
    return ranges.computeIfAbsent(
        key, unused -> new Range(key, network, new LinkedHashMap<>(), new TreeSet<>()));
  }

  private List<Range> sorted() {
    return ranges.values().stream()
        .sorted(
            Comparator.comparing((Range range) -> !range.key().subnet().isIpv4())
                .thenComparing(range -> range.key().subnet().start())
                .thenComparing(range -> range.key().subnet().prefixLength()))
        .toList();
  }

  /** Subnets nest or are apart, so in address order each can overlap only those that enclose it. */
  private void sweep() {
    List<Range> enclosing = new ArrayList<>();
    for (Range range : sorted()) {
      enclosing.removeIf(outer -> !outer.key().subnet().contains(range.key().subnet()));
      for (Range outer : enclosing) {
        boolean outerMoves = outer.key().kind().compareTo(range.key().kind()) < 0;
        compare(outerMoves ? outer : range, outerMoves ? range : outer);
      }
      enclosing.add(range);
    }
  }

  private void compare(Range movable, Range other) {
    Map<String, String> shared =
        new LinkedHashMap<>(movable.nodes().isEmpty() ? other.nodes() : movable.nodes());
    boolean areBothLocal = !movable.nodes().isEmpty() && !other.nodes().isEmpty();
    if (areBothLocal) {
      shared.keySet().retainAll(other.nodes().keySet());
    }
    if (movable.network().isEmpty() || (areBothLocal && shared.isEmpty())) {
      return;
    }
    movable.clashes().add(other.title());
    other.clashes().add(movable.title());
    findings.add(
        new Finding(
            Fault.SUBNET_OVERLAP,
            movable.title() + " and " + other.title(),
            List.copyOf(shared.values()),
            "The "
                + movable.title()
                + " overlaps "
                + other.title()
                + (shared.isEmpty() ? "" : " on " + Words.list(shared.values())),
            "Move "
                + movable.key().name()
                + ". "
                + movable.network().get().remedy("a free subnet")));
  }
}
