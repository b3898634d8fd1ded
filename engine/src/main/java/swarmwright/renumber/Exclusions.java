package swarmwright.renumber;

import static swarmwright.protocol.ErrorCode.INVALID_SETTING;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import swarmwright.address.Subnet;
import swarmwright.docker.Network;
import swarmwright.plan.Obstacles;
import swarmwright.protocol.Suggestions;

/**
 * The networks that a renumbering leaves alone, by name. A local network is left alone on every
 * node that has it.
 */
record Exclusions(List<String> names, SwarmSnapshot snapshot) {
  /** A mistyped name would move the very network that it was meant to protect. */
  void check(Obstacles obstacles) {
    Set<String> known = new TreeSet<>();
    snapshot.ingress().ifPresent(ingress -> known.add(ingress.name()));
    snapshot.cluster().networks().forEach(network -> known.add(network.name()));
    snapshot.overlays().forEach(overlay -> known.add(overlay.name()));
    snapshot
        .hosts()
        .values()
        .forEach(
            host -> host.node().networks().forEach(network -> known.add(network.spec().name())));
    for (String name : names) {
      if (List.of(Network.GWBRIDGE, Network.DOCKER0, "docker0").contains(name)) {
        obstacles.add(
            INVALID_SETTING,
            "The option exclude cannot name "
                + name
                + ", which moves with its node. Leave the node out with only_nodes");
      } else if (!known.contains(name) && snapshot.unread().isEmpty()) {
        obstacles.add(
            INVALID_SETTING,
            "The option exclude names "
                + Suggestions.quote(name)
                + ", and there is no such network. "
                + Suggestions.hint(name, List.copyOf(known)));
      }
    }
  }

  boolean covers(String name) {
    return names.contains(name);
  }

  /** Unfinished work on a network is finished even if the network is excluded. */
  boolean covers(SwarmSnapshot.ListedNetwork network) {
    return covers(network.name()) && !network.isMidway();
  }

  boolean coversIngress() {
    return !snapshot.isIngressMidway()
        && snapshot.ingress().filter(ingress -> covers(ingress.name())).isPresent();
  }

  /** A placeholder cannot overlap an overlay that stays, so it is cut up around those. */
  List<Subnet> around(List<Subnet> ranges) {
    List<Subnet> rest = ranges;
    for (Subnet hole : staying()) {
      rest = rest.stream().flatMap(range -> range.without(hole).stream()).toList();
    }
    return rest;
  }

  private List<Subnet> staying() {
    return snapshot.cluster().networks().stream()
        .filter(network -> covers(network.name()))
        .flatMap(network -> network.spec().subnets().stream())
        .toList();
  }
}
