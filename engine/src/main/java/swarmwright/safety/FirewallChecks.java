package swarmwright.safety;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.address.Mention;
import swarmwright.address.Subnet;
import swarmwright.swarm.Firewall;

/** Finds the firewall rules that would stop or start matching after a change. */
final class FirewallChecks {
  private FirewallChecks() {}

  static Stream<Dependency> firewall(CheckInput input) {
    return input.onEachHost(
        (node, host, found) -> {
          Map<String, List<Firewall.Rule>> alike = new LinkedHashMap<>();
          for (Firewall.Rule rule : host.firewall().rules()) {
            if (!rule.mention().isEmpty()) {
              alike.computeIfAbsent(idOf(rule), unused -> new ArrayList<>()).add(rule);
            }
          }
          alike.forEach((id, rules) -> firewall(input, node, id, rules).ifPresent(found::add));
        });
  }

  /**
   * Rules that differ only in their addresses are judged together. The first at fault is quoted.
   */
  private static Optional<Dependency> firewall(
      CheckInput input, NodeRemovals node, String id, List<Firewall.Rule> alike) {
    Set<Subnet> ranges =
        alike.stream()
            .flatMap(rule -> rule.mention().ranges().stream())
            .collect(Collectors.toSet());
    for (Firewall.Rule rule : alike) {
      Mention mention = rule.mention();
      Optional<String> why =
          node.bridges().stream()
              .flatMap(bridge -> concern(bridge, mention, ranges).stream())
              .findFirst()
              .or(() -> PickedAddresses.concern(input, node, mention));
      if (why.isPresent()) {
        String what =
            "the firewall's \"" + rule.text() + "\" in " + mention.place() + " " + why.get();
        String wayOn =
            "Give the firewall a rule that treats the new addresses as it does the old, or"
                + " choose others";
        return Optional.of(Dependency.risk(id, what, wayOn));
      }
    }
    return Optional.empty();
  }

  private static Optional<String> concern(Relocation bridge, Mention rule, Set<Subnet> ofAlike) {
    boolean isCovered = Collections.disjoint(bridge.unsettled(ofAlike), rule.ranges());
    return bridge.concern(isCovered ? List.of() : rule.ranges(), rule.ids());
  }

  static Stream<Dependency> rulesThatYield(CheckInput input) {
    return input.onEachNode(
        (node, found) -> {
          if (node.restartsDaemon) {
            input.servers().host(node.key).stream()
                .flatMap(host -> host.firewall().rules().stream())
                .filter(Firewall.Rule::yieldsToDocker)
                .forEach(rule -> found.add(overridden(rule)));
          }
        });
  }

  private static Dependency overridden(Firewall.Rule rule) {
    return Dependency.risk(
        idOf(rule),
        "the firewall's \""
            + rule.text()
            + "\" would stop blocking, since a daemon that starts empties"
            + " its own chains and puts them first in FORWARD",
        "Move the rule to DOCKER-USER");
  }

  static String idOf(Firewall.Rule rule) {
    return Dependency.id(
        "firewall",
        rule.mention().place(),
        "%08x".formatted(Mention.shapeOf(rule.text()).hashCode()));
  }
}
