package swarmwright.safety;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.address.Mention;
import swarmwright.address.Subnet;
import swarmwright.swarm.Firewall;

/** The rules of a server's firewall that a change would defeat, or bring into force. */
final class FirewallChecks {
  private FirewallChecks() {}

  static Stream<Dependency> firewall(CheckInput subject) {
    return subject.onEachHost(
        (node, host) ->
            host.firewall().rules().stream()
                .filter(rule -> !rule.mention().isEmpty())
                .collect(
                    Collectors.groupingBy(
                        FirewallChecks::idOf, LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .flatMap(
                    alike -> firewall(subject, node, alike.getKey(), alike.getValue()).stream()));
  }

  /**
   * Rules that differ only in their addresses are judged together. The first at fault is quoted.
   */
  private static Optional<Dependency> firewall(
      CheckInput subject, NodeRemovals node, String id, List<Firewall.Rule> alike) {
    Set<Subnet> ranges =
        alike.stream()
            .flatMap(rule -> rule.mention().ranges().stream())
            .collect(Collectors.toSet());
    for (Firewall.Rule rule : alike) {
      List<Subnet> own = rule.mention().ranges();
      Optional<String> why =
          node.bridges().stream()
              .flatMap(
                  bridge ->
                      bridge
                          .concern(
                              Collections.disjoint(bridge.unsettled(ranges), own) ? List.of() : own,
                              rule.mention().ids())
                          .stream())
              .findFirst()
              .or(() -> PickedAddresses.concern(subject, node, rule.mention()));
      if (why.isPresent()) {
        return Optional.of(
            Dependency.risk(
                id,
                "the firewall's \""
                    + rule.text()
                    + "\" in "
                    + rule.mention().place()
                    + " "
                    + why.get(),
                "Give the firewall a rule that treats the new addresses as it does the old, or"
                    + " choose others"));
      }
    }
    return Optional.empty();
  }

  static Stream<Dependency> rulesThatYield(CheckInput subject) {
    return subject.onEachNode(
        node ->
            !node.restartsDaemon
                ? Stream.empty()
                : subject.servers().host(node.key).stream()
                    .flatMap(host -> host.firewall().rules().stream())
                    .filter(Firewall.Rule::yieldsToDocker)
                    .map(
                        rule ->
                            Dependency.risk(
                                idOf(rule),
                                "the firewall's \""
                                    + rule.text()
                                    + "\" would stop blocking, since a daemon that starts empties"
                                    + " its own chains and puts them first in FORWARD",
                                "Move the rule to DOCKER-USER")));
  }

  static String idOf(Firewall.Rule rule) {
    return Dependency.id(
        "firewall",
        rule.mention().place(),
        "%08x".formatted(Mention.shapeOf(rule.text()).hashCode()));
  }
}
