package swarmwright.network;

import static swarmwright.protocol.ErrorCode.ADDRESS_DOES_NOT_FIT;
import static swarmwright.protocol.ErrorCode.CANNOT_CONNECT;
import static swarmwright.protocol.ErrorCode.INGRESS_EXISTS;
import static swarmwright.protocol.ErrorCode.INVALID_SETTING;
import static swarmwright.protocol.ErrorCode.NETWORK_IN_USE;
import static swarmwright.protocol.ErrorCode.PREDEFINED_NETWORK;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.docker.DockerCode;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Node;
import swarmwright.docker.Pool;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Obstacles;
import swarmwright.protocol.Suggestions;
import swarmwright.protocol.Words;
import swarmwright.services.NetworkChange;
import swarmwright.services.SavedContainer;
import swarmwright.services.SavedService;
import swarmwright.swarm.Holders;
import swarmwright.swarm.Inventory;
import swarmwright.swarm.Observation;

/** What Docker would reject in a network or its containers, found before anything is removed. */
record DeclaredNetworkGuards(
    Optional<DeclaredNetwork> task,
    NetworkChange change,
    boolean replaces,
    Inventory inventory,
    Observation observed,
    Obstacles obstacles) {
  private static final Set<String> PREDEFINED = Set.of("bridge", "host", "none");
  private static final int API_WITH_IPV4_SWITCH = 47;
  private static final int API_THAT_CHECKS_POOLS = 44;
  private static final int API_THAT_HIDES_CONFIG_POOLS = 52;
  private static final int LEAST_MTU = 68;

  void check(Optional<Network> present, IntendedState intended) {
    if (!replaces && !ContainerMoves.differ(change.first())) {
      return;
    }
    obstacles.addIf(
        task.flatMap(declared -> declared.args().find(NetworkOptions.ENABLE_IPV4)).isPresent()
            && inventory.apiMinor() < API_WITH_IPV4_SWITCH,
        DockerCode.UNSUPPORTED_API_VERSION,
        "Docker API version is 1.%s. Minimum version required is 1.%s to set enable_ipv4 option"
            .formatted(inventory.apiMinor(), API_WITH_IPV4_SWITCH));
    if (replaces && PREDEFINED.contains(change.first().network().name())) {
      obstacles.add(
          PREDEFINED_NETWORK,
          "Docker makes that network itself, and lets nobody change or remove it");
      return;
    }
    List<NetworkTransition> run = intended.transitions();
    List<NetworkSpec> others =
        Stream.concat(
                inventory.networks().stream()
                    .filter(network -> !intended.going().contains(network.id()))
                    .map(Network::spec),
                run.stream().flatMap(transition -> transition.to().stream()))
            .filter(other -> !other.name().equals(change.first().network().name()))
            .toList();
    present
        .filter(unused -> replaces && change.first().transition().removes())
        .ifPresent(old -> checkRemoval(old, run));
    if (change.first().transition().to().isPresent()) {
      NetworkSpec spec = change.first().transition().to().get();
      Optional<NetworkSpec> config =
          others.stream()
              .filter(other -> other.configOnly() && other.name().equals(spec.configFrom()))
              .findFirst();
      if (replaces) {
        Pools.check(
            spec.pools(),
            change.first().transition().removes() && inventory.apiMinor() >= API_THAT_CHECKS_POOLS,
            obstacles);
        checkKind(spec, others);
        checkConfig(spec, config.isPresent());
        task.ifPresent(declared -> warnOfLosses(declared, spec, present));
        refuseIf(
            spec.configOnly()
                && spec.pools().isEmpty()
                && inventory.apiMinor() >= API_THAT_HIDES_CONFIG_POOLS
                && present.filter(old -> old.spec().configOnly()).isPresent()
                && task.filter(DeclaredNetwork::isForced).isEmpty(),
            "This Docker does not show the pools of a config-only network, so they cannot"
                + " be kept. Give ipam_config, or set force: true if it has none");
      }
      checkArrivals(spec, config.orElse(spec).pools());
    }
  }

  private void checkRemoval(Network old, List<NetworkTransition> run) {
    Set<String> users =
        change.services().stream().map(SavedService::id).collect(Collectors.toSet());
    List<String> holders =
        Holders.of(
            old.id(),
            inventory.containers(),
            observed.cluster(),
            each ->
                !users.contains(each.serviceId())
                    && (each.serviceId().isEmpty() || !change.isReliedOn()));
    obstacles.addIf(
        !holders.isEmpty(),
        NETWORK_IN_USE,
        "It is held by " + Words.list(holders) + ". Stop or disconnect each first");
    List<String> removedIds =
        run.stream().filter(each -> each.to().isEmpty()).map(NetworkTransition::oldId).toList();
    List<String> dependents =
        inventory.networks().stream()
            .filter(other -> other.spec().configFrom().equals(old.name()))
            .filter(other -> !removedIds.contains(other.id()))
            .filter(other -> !other.isSwarmScoped() || hasRunningContainer(other))
            .map(Network::name)
            .toList();
    obstacles.addIf(
        !dependents.isEmpty(),
        NETWORK_IN_USE,
        "It holds the configuration of "
            + Words.named("network", dependents)
            + ". Remove each first");
  }

  private boolean hasRunningContainer(Network network) {
    return inventory.containers().stream().anyMatch(each -> each.isUp() && each.isOn(network));
  }

  private void checkKind(NetworkSpec spec, List<NetworkSpec> others) {
    boolean inSwarm = spec.isSwarmScoped();
    boolean isOverlay = spec.isOverlay();
    refuseIf(
        spec.ingress() && !(inSwarm && isOverlay),
        "An ingress network is always an overlay in swarm scope. To make it something else, set"
            + " ingress: false");
    refuseIf(spec.ingress() && spec.attachable(), "An ingress network cannot be attachable");
    refuseIf(spec.ingress() && spec.internal(), "An ingress network cannot be internal");
    refuseIf(isOverlay && !inSwarm, "An overlay cannot have local scope");
    refuseIf(
        inSwarm && !spec.hasSwarmName(),
        "A swarm network's name has at most 63 letters, digits, dashes and underscores, and a"
            + " letter or digit at each end");
    refuseIf(!spec.enableIpv4() && inSwarm, "A swarm network always has IPv4");
    refuseIf(
        !spec.enableIpv4() && inventory.apiMinor() == API_WITH_IPV4_SWITCH,
        "API 1.47 accepts enable_ipv4: false, and ignores it. That takes Docker 28");
    refuseIf(
        !spec.enableIpv4() && !spec.enableIpv6(), "A network needs enable_ipv4 or enable_ipv6");
    refuseIf(
        spec.isBridge() && spec.pools().stream().filter(pool -> !pool.isIpv6()).count() > 1,
        "A bridge takes one IPv4 subnet");
    // If nothing is removed, Docker can check the driver. It also finds plugins not yet loaded.
    List<String> drivers = observed.info().networkDrivers();
    Optional<NetworkSpec> old = change.first().transition().from();
    if (old.isPresent()
        && !old.get().driver().equals(spec.driver())
        && !drivers.contains(spec.driver())
        && !drivers.contains(spec.driver() + ":latest")) {
      obstacles.add(
          INVALID_SETTING,
          "The daemon has no network driver %s. %s"
              .formatted(
                  Suggestions.quote(spec.driver()), Suggestions.hint(spec.driver(), drivers)));
    }
    Optional.ofNullable(spec.options().get(NetworkSpec.MTU))
        .filter(mtu -> !mtu.equals("0") && !change.isReliedOn())
        .ifPresent(mtu -> AddressGuards.checkMtu(mtu, LEAST_MTU, obstacles));
    for (NetworkSpec other : others) {
      obstacles.addIf(
          spec.ingress() && other.ingress(),
          INGRESS_EXISTS,
          "The swarm's one ingress network is "
              + other.name()
              + ". Use that name, or rename it with swarm_ingress");
    }
  }

  private void checkConfig(NetworkSpec spec, boolean hasConfig) {
    refuseIf(
        spec.configOnly() && (spec.internal() || spec.attachable() || !spec.configFrom().isEmpty()),
        "A config-only network takes none of internal, attachable and config_from");
    if (!spec.configFrom().isEmpty()) {
      refuseIf(
          !spec.pools().isEmpty()
              || !spec.options().isEmpty()
              || !spec.labels().isEmpty()
              || spec.enableIpv6()
              || !spec.ipamOptions().isEmpty()
              || !spec.ipamDriver().equals("default"),
          "With config_from, the ipam options, driver_options, labels and enable_ipv6 belong on"
              + " network "
              + spec.configFrom());
      // In a swarm, each node that runs a task supplies its own, and the manager need not.
      refuseIf(
          !spec.isSwarmScoped() && !hasConfig,
          "There is no config-only network " + Suggestions.quote(spec.configFrom()));
    }
  }

  private void warnOfLosses(DeclaredNetwork task, NetworkSpec spec, Optional<Network> present) {
    List<Differences.Difference> dropped =
        present.map(old -> Differences.dropped(task, old.spec(), spec)).orElse(List.of());
    if (!dropped.isEmpty()) {
      String names = Words.list(dropped.stream().map(Differences.Difference::name).toList());
      obstacles.warn(
          "Recreating " + spec.name() + " drops what the task leaves out: " + names + ".");
    }
    if (present.isEmpty()
        && task.driver().isEmpty()
        && !spec.isSwarmScoped()
        && observed.info().isActive()
        && !observed.info().isManager()) {
      obstacles.warn(
          "A worker cannot see the swarm's networks. If there is one named "
              + spec.name()
              + ", this local bridge hides it. Set driver: bridge if that is what is meant.");
    }
    if (spec.name().equals("ingress") && !spec.ingress() && task.ingress().isEmpty()) {
      obstacles.warn(
          "This network is named ingress, but carries no routing mesh. For that, set `ingress:"
              + " true`.");
    }
  }

  /** Checks that each container can be connected to {@code network}, which has these pools. */
  private void checkArrivals(NetworkSpec network, List<Pool> pools) {
    List<SavedContainer> arriving =
        change.first().after().stream()
            .filter(each -> replaces || !each.isAmong(change.first().before()))
            .toList();
    if (arriving.isEmpty()) {
      return;
    }
    String who = Words.named("container", SavedContainer.names(arriving));
    if (network.ingress() || network.configOnly()) {
      obstacles.add(
          CANNOT_CONNECT,
          (network.ingress() ? "An ingress" : "A config-only") + " network cannot take " + who);
    } else {
      obstacles.addIf(
          network.isSwarmScoped() && !network.attachable(),
          CANNOT_CONNECT,
          "A swarm network needs attachable: true to take " + who);
    }
    for (SavedContainer each : arriving) {
      Set<String> networks =
          inventory.container(each.id()).map(found -> found.networks().keySet()).orElse(Set.of());
      obstacles.addIf(
          networks.contains("host") || networks.contains("none"),
          CANNOT_CONNECT,
          "Container "
              + each.name()
              + " uses the network mode host or none, which excludes other networks");
      String nodeId = each.nodeId().isEmpty() ? observed.own().id() : each.nodeId();
      Optional<Node> node = observed.cluster().flatMap(cluster -> cluster.node(nodeId));
      if (network.isSwarmScoped() && each.isUp() && node.isPresent() && !node.get().takesTasks()) {
        obstacles.add(
            CANNOT_CONNECT,
            "The availability of "
                + node.get().name()
                + " is "
                + node.get().spec().availability()
                + ", so container "
                + each.name()
                + " could not attach to an overlay. Make the node active first");
      }
      for (String address : each.choices().fixedAddresses()) {
        // The pools that a network gets from a config-only one may be hidden.
        obstacles.addIf(
            (network.configFrom().isEmpty() || !pools.isEmpty())
                && pools.stream().noneMatch(pool -> Pools.offers(pool, address)),
            ADDRESS_DOES_NOT_FIT,
            "Container "
                + each.name()
                + " has the fixed address "
                + address
                + ", which the new network would not offer. Change its address, or disconnect it"
                + " first");
      }
    }
  }

  private void refuseIf(boolean isWrong, String message) {
    obstacles.addIf(isWrong, INVALID_SETTING, message);
  }
}
