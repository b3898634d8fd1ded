package swarmwright.network;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.docker.Capabilities;
import swarmwright.docker.DockerCode;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.node.AddressGuard;
import swarmwright.node.NodeCode;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Words;
import swarmwright.protocol.Spelling;

/** Finds what would make a change fail, before anything is removed. */
final class Guards {
  private static final Set<String> PREDEFINED = Set.of("bridge", "host", "none");

  private static final int API_WITH_IPV4_SWITCH = 47;
  private static final int LEAST_MTU = 68;

  private final Change change;
  private final Inventory inventory;
  private final List<NetworkSpec> others;
  private final Obstacles obstacles;

  private Guards(
      Change change, Inventory inventory, List<NetworkSpec> others, Obstacles obstacles) {
    this.change = change;
    this.inventory = inventory;
    this.others = others;
    this.obstacles = obstacles;
  }

  /** Judges {@code change} against the daemon as it will be once {@code all} changes are made. */
  static void check(Change change, List<Change> all, Inventory inventory, Obstacles obstacles) {
    Set<String> going =
        all.stream()
            .flatMap(each -> each.removed().stream())
            .map(Network::id)
            .collect(Collectors.toSet());
    List<NetworkSpec> others =
        Stream.concat(
                inventory.networks().stream()
                    .filter(network -> !going.contains(network.id()))
                    .map(Network::spec),
                all.stream()
                    .filter(each -> !each.name().equals(change.name()))
                    .flatMap(each -> each.created().stream()))
            .toList();
    new Guards(change, inventory, others, obstacles).check(all);
  }

  private void check(List<Change> all) {
    if (change.wish().args().find(NetworkOptions.ENABLE_IPV4).isPresent()) {
      int minor = new Capabilities(inventory.docker()).apiMinor();
      if (minor < API_WITH_IPV4_SWITCH) {
        obstacles.add(
            DockerCode.UNSUPPORTED_API_VERSION,
            "Docker API version is 1."
                + minor
                + ". Minimum version required is 1."
                + API_WITH_IPV4_SWITCH
                + " to set enable_ipv4 option");
      }
    }
    if (change.changesNetwork() && PREDEFINED.contains(change.name())) {
      obstacles.add(
          NetworkCode.PREDEFINED_NETWORK,
          "Docker makes that network itself, and lets nobody change or remove it");
      return;
    }
    boolean inSwarm =
        Stream.concat(change.removed().map(Network::spec).stream(), change.created().stream())
            .anyMatch(spec -> spec.isSwarmScoped());
    if (inSwarm && !inventory.info().isManager()) {
      obstacles.add(
          NodeCode.NOT_A_MANAGER, "This node is not a swarm manager. Run the task on a manager");
    }
    change.removed().ifPresent(network -> checkRemoval(network, all));
    change.created().ifPresent(this::checkCreation);
    change
        .created()
        .or(() -> change.existing().map(Network::spec))
        .ifPresent(
            spec -> change.guests().check(spec, config(spec).orElse(spec).pools(), obstacles));
  }

  private void checkRemoval(Network network, List<Change> all) {
    List<String> services =
        change.handler() == Change.Handler.DIRECT ? inventory.servicesOn(network) : List.of();
    if (!services.isEmpty()) {
      obstacles.add(
          NetworkCode.NETWORK_IN_USE,
          "It is used by "
              + Words.named("service", services)
              + ", and no strategy can move a service to "
              + (change.created().isPresent() ? "another kind of network" : "nothing")
              + ". Remove or detach each first");
    }
    List<String> dependents =
        inventory.networks().stream()
            .filter(
                other -> !other.isSwarmScoped() && other.spec().configFrom().equals(network.name()))
            .map(Network::name)
            .filter(
                name ->
                    all.stream()
                        .noneMatch(each -> each.name().equals(name) && !each.wish().isPresent()))
            .toList();
    if (!dependents.isEmpty()) {
      obstacles.add(
          NetworkCode.NETWORK_IN_USE,
          "It holds the configuration of "
              + Words.named("network", dependents)
              + ". Remove each first");
    }
  }

  private void checkCreation(NetworkSpec spec) {
    Pools.check(spec.pools(), obstacles);
    checkKind(spec);
    checkConfig(spec);
    String mtu = spec.options().getOrDefault(NetworkSpec.MTU, "0");
    if (!mtu.equals("0")) {
      AddressGuard.checkMtu(mtu, LEAST_MTU, obstacles);
    }
    for (NetworkSpec other : others) {
      if (spec.ingress() && other.ingress()) {
        obstacles.add(
            NetworkCode.INGRESS_EXISTS,
            "The swarm's one ingress network is "
                + other.name()
                + ". Use that name, or rename it with swarm_ingress");
      } else if (compete(spec, other)) {
        obstacles.add(
            NodeCode.SUBNET_OVERLAP,
            "Its addresses overlap network "
                + other.name()
                + " ("
                + Words.list(other.subnets())
                + ")");
      }
    }
  }

  /** Whether Docker would refuse to have both. Other drivers may share a subnet on purpose. */
  static boolean compete(NetworkSpec one, NetworkSpec other) {
    return one.driver().equals(other.driver())
        && Set.of(NetworkWish.BRIDGE, NetworkWish.OVERLAY).contains(one.driver())
        && one.ipamDriver().equals(other.ipamDriver())
        && overlap(one, other)
        && !shareByRanges(one, other);
  }

  /** Overlays may divide one subnet between them. */
  private static boolean shareByRanges(NetworkSpec one, NetworkSpec other) {
    return one.driver().equals(NetworkWish.OVERLAY)
        && Stream.concat(one.pools().stream(), other.pools().stream())
            .noneMatch(pool -> pool.ipRange().isEmpty());
  }

  static boolean overlap(NetworkSpec one, NetworkSpec other) {
    return one.subnets().stream()
        .anyMatch(subnet -> other.subnets().stream().anyMatch(subnet::overlaps));
  }

  private void checkKind(NetworkSpec spec) {
    boolean inSwarm = spec.isSwarmScoped();
    refuseIf(
        spec.ingress() && !(inSwarm && spec.driver().equals(NetworkWish.OVERLAY)),
        "An ingress network is always an overlay in swarm scope. To make it something else, set"
            + " ingress: false");
    refuseIf(
        change.handler() == Change.Handler.GWBRIDGE
            && (inSwarm || !spec.driver().equals(NetworkWish.BRIDGE)),
        "A swarm needs it to be a local bridge");
    refuseIf(spec.ingress() && spec.attachable(), "An ingress network cannot be attachable");
    refuseIf(
        spec.driver().equals(NetworkWish.OVERLAY) && !inSwarm,
        "An overlay cannot have local scope");
    refuseIf(
        inSwarm && !spec.hasSwarmName(),
        "A swarm network's name has at most 63 letters, digits, dashes and underscores, and a"
            + " letter or digit at each end");
    refuseIf(
        !spec.enableIpv4() && !spec.enableIpv6(), "A network needs enable_ipv4 or enable_ipv6");
    refuseIf(
        spec.driver().equals(NetworkWish.BRIDGE)
            && spec.pools().stream().filter(pool -> !Pools.isIpv6(pool)).count() > 1,
        "A bridge takes one IPv4 subnet");
    // Where nothing is removed, Docker may judge: it also finds plugins that it has not loaded yet.
    if (change.removed().filter(old -> !old.spec().driver().equals(spec.driver())).isPresent()) {
      List<String> drivers = new Capabilities(inventory.docker()).networkDrivers();
      refuseIf(
          !drivers.contains(spec.driver()) && !drivers.contains(spec.driver() + ":latest"),
          "The daemon has no network driver "
              + Spelling.quote(spec.driver())
              + ". "
              + Spelling.hint(spec.driver(), drivers));
    }
  }

  private void checkConfig(NetworkSpec spec) {
    refuseIf(
        spec.configOnly() && (spec.internal() || spec.attachable() || !spec.configFrom().isEmpty()),
        "A config-only network takes none of internal, attachable and config_from");
    if (!spec.configFrom().isEmpty()) {
      refuseIf(
          !spec.pools().isEmpty() || !spec.options().isEmpty(),
          "With config_from, ipam_config and driver_options belong on network "
              + spec.configFrom());
      // In a swarm, each node that runs a task supplies its own, and the manager need not.
      refuseIf(
          !spec.isSwarmScoped() && config(spec).isEmpty(),
          "There is no config-only network " + Spelling.quote(spec.configFrom()));
    }
  }

  private Optional<NetworkSpec> config(NetworkSpec spec) {
    return others.stream()
        .filter(other -> other.configOnly() && other.name().equals(spec.configFrom()))
        .findFirst();
  }

  private void refuseIf(boolean wrong, String message) {
    if (wrong) {
      obstacles.add(NodeCode.INVALID_SETTING, message);
    }
  }
}
