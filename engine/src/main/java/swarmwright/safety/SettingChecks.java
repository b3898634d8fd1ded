package swarmwright.safety;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import swarmwright.address.Mention;
import swarmwright.address.Subnet;
import swarmwright.docker.ContainerDetail;
import swarmwright.docker.Service;
import swarmwright.protocol.Words;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.ServerSurvey;

/**
 * The addresses and IDs that stand in services' specs, in their configs and in containers'
 * settings.
 */
final class SettingChecks {
  private static final String WAY_ON =
      "Use a name in its place, such as host-gateway for the node, or list the new addresses beside"
          + " the old";

  private final CheckInput input;
  private final Map<String, String> serviceAddresses;

  private SettingChecks(CheckInput input) {
    this.input = input;
    this.serviceAddresses = PickedAddresses.ofServices(input);
  }

  static Stream<Dependency> services(CheckInput input) {
    Removals removals = input.removals();
    // A task can be on any node, so every node's networks count.
    List<Relocation> local =
        removals.nodes.values().stream()
            .flatMap(node -> node.relocations.stream())
            .map(Relocation::withoutIdentity)
            .distinct()
            .toList();
    Set<String> ids = new HashSet<>(removals.nodeIds.keySet());
    removals.overlays.values().forEach(overlay -> ids.add(overlay.oldId()));
    SettingChecks checks = new SettingChecks(input);
    List<Dependency> found = new ArrayList<>();
    for (Service service : input.swarm().map(ClusterState::services).orElse(List.of())) {
      BiPredicate<String, Relocation> isAttached =
          (id, overlay) -> service.virtualIps().containsKey(id) || service.spec().uses(id, false);
      for (Mention text : checks.textsOf(service, ids).toList()) {
        checks
            .concern(text, local, removals.nodes.values(), isAttached)
            .ifPresent(why -> found.add(dependency("service", service.name(), text, why)));
      }
    }
    return found.stream();
  }

  /** A placeholder for the whole pool would leave Docker nothing to hand out. */
  static Stream<Dependency> swarmPool(List<Subnet> reserved) {
    return reserved.isEmpty()
        ? Stream.empty()
        : Stream.of(
            Dependency.risk(
                Dependency.id("pool", "swarm"),
                "all of the swarm's own pool, "
                    + Words.list(reserved)
                    + ", is reserved, so a new overlay would get a reserved subnet",
                "Set move_default_pool, or give each new overlay a subnet from now on"));
  }

  private Stream<Mention> textsOf(Service service, Set<String> ids) {
    return Stream.concat(
        service.spec().mentions(ids).stream(),
        service.spec().configs().entrySet().stream()
            .map(
                config ->
                    Mention.in(
                        "config/" + config.getValue(),
                        input.servers().config(config.getKey()),
                        ids)));
  }

  /** A container on a node that the plan leaves alone can still name an overlay's address. */
  static Stream<Dependency> containers(CheckInput input) {
    SettingChecks checks = new SettingChecks(input);
    List<Dependency> found = new ArrayList<>();
    for (Map.Entry<String, ServerSurvey> server : input.servers().surveys().entrySet()) {
      NodeRemovals untouched = new NodeRemovals(server.getKey(), server.getValue().hostname());
      NodeRemovals node = input.removals().nodes.getOrDefault(server.getKey(), untouched);
      for (ContainerDetail container : server.getValue().containers()) {
        BiPredicate<String, Relocation> isAttached =
            (id, overlay) -> container.networks().containsKey(overlay.name());
        for (Mention text : container.mentions()) {
          checks
              .concern(text, node.relocations, List.of(node), isAttached)
              .map(why -> dependency("container", container.name(), text, why).on(node.hostname))
              .ifPresent(found::add);
        }
      }
    }
    return found.stream();
  }

  private Optional<String> concern(
      Mention text,
      List<Relocation> local,
      Collection<NodeRemovals> nodes,
      BiPredicate<String, Relocation> isAttached) {
    List<Subnet> ranges = text.ranges();
    List<String> concerns = new ArrayList<>();
    local.forEach(network -> network.concern(ranges, text.ids()).ifPresent(concerns::add));
    // From outside an overlay, one of its addresses leads to some other machine. A range may still
    // say which clients to trust.
    for (Map.Entry<String, Relocation> overlay : input.removals().overlays.entrySet()) {
      boolean isOnIt = !ranges.isEmpty() && isAttached.test(overlay.getKey(), overlay.getValue());
      List<Subnet> relevant = ranges.stream().filter(range -> isOnIt || !range.isSingle()).toList();
      overlay.getValue().concern(relevant, text.ids()).ifPresent(concerns::add);
    }
    text.addresses().stream()
        .filter(serviceAddresses::containsKey)
        .forEach(address -> concerns.add(serviceAddresses.get(address)));
    text.ids().stream()
        .flatMap(id -> Stream.ofNullable(input.removals().nodeIds.get(id)))
        .forEach(hostname -> concerns.add("names node " + hostname + " by its ID, which changes"));
    if (concerns.isEmpty() && !text.isEmpty()) {
      nodes.forEach(node -> PickedAddresses.concern(input, node, text).ifPresent(concerns::add));
    }
    return concerns.stream().findFirst();
  }

  private static Dependency dependency(String noun, String name, Mention text, String why) {
    String[] place = text.place().split("/", 2);
    String title =
        switch (place[0]) {
          case "env" -> "the variable " + place[1];
          case "label", "config", "log-opt" -> "the " + place[0] + " " + place[1];
          case "host" -> "an extra host";
          case "dns" -> "a DNS server";
          case "mount" -> "a mount";
          default -> "the " + place[0];
        };
    return Dependency.risk(
        Dependency.id("address", noun, name, text.place()),
        title + " of " + noun + " " + name + " " + why,
        WAY_ON);
  }
}
