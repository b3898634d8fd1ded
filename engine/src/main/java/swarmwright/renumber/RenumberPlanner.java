package swarmwright.renumber;

import static swarmwright.protocol.ErrorCode.CONFLICTING_ENTRIES;
import static swarmwright.protocol.ErrorCode.INVALID_MTU;
import static swarmwright.protocol.ErrorCode.INVALID_SETTING;
import static swarmwright.protocol.ErrorCode.NETWORK_IN_USE;
import static swarmwright.protocol.ErrorCode.SUBNET_OVERLAP;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import swarmwright.address.Claim;
import swarmwright.address.Subnet;
import swarmwright.docker.DaemonSettings;
import swarmwright.docker.NetworkSpec;
import swarmwright.gwbridge.BridgeIntent;
import swarmwright.gwbridge.PoolIntent;
import swarmwright.gwbridge.Rebuild;
import swarmwright.network.AddressGuards;
import swarmwright.network.DeclaredNetwork;
import swarmwright.network.DesiredNetwork;
import swarmwright.network.DesiredSettings;
import swarmwright.network.ExactNetwork;
import swarmwright.network.NetworkIntent;
import swarmwright.network.NetworkOptions;
import swarmwright.network.NodeGuards;
import swarmwright.pipeline.Intent;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.Unfinished;
import swarmwright.platform.Link;
import swarmwright.protocol.Suggestions;
import swarmwright.services.Strategy;
import swarmwright.swarm.Inventory;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.NodeState;

/** Turns a goal for a whole swarm into the desired state of each network that the goal concerns. */
public final class RenumberPlanner {
  private final Goal goal;
  private final SwarmSnapshot snapshot;
  private final Obstacles obstacles = new Obstacles();
  private final List<Subnet> reserved;
  private final Optional<Integer> mtu;
  private final Inventory shared;
  private final Exclusions excluded;

  private RenumberPlanner(Goal goal, SwarmSnapshot snapshot) {
    this.goal = goal;
    this.snapshot = snapshot;
    reserved =
        goal.evicts()
            ? AddressGuards.reserved(goal.reserved(), obstacles).stream()
                .map(Claim::subnet)
                .toList()
            : List.of();
    mtu = goal.mtu().flatMap(this::mtu);
    shared = snapshot.inventory();
    excluded = new Exclusions(goal.excluded(), snapshot);
    excluded.check(obstacles);
  }

  /** {@code managers} are the IDs of those that can take steps. */
  public static Plan plan(
      Goal goal, SwarmSnapshot snapshot, Set<String> managers, Duration patience) {
    RenumberPlanner work = new RenumberPlanner(goal, snapshot);
    PoolPlanner pools = new PoolPlanner(snapshot);
    PoolIntent pool = pools.intent(goal, work.reserved, work.obstacles);
    boolean holds = goal.ingress().isPresent() && snapshot.unread().isEmpty() && !pool.edits();
    // Unfinished work is finished even if the operator has not accepted a reserved pool.
    List<Subnet> reservedPool =
        holds && snapshot.journal().isEmpty()
            ? Placeholders.reservedPool(snapshot, work.reserved)
            : List.of();
    Intent intent =
        new Intent(
            work.networks(),
            work.bridges().stream().map(bridge -> bridge.with(Optional.of(pool))).toList(),
            managers,
            Optional.of(snapshot.unread()),
            patience,
            new Intent.Ranges(goal.reserved(), goal.pool(), goal.evicts(), reservedPool),
            goal.accepted());
    if (goal.isSweeping()) {
      NodeGuards.checkAllInPlay(
          snapshot.cluster(),
          snapshot.seen().nodes().keySet(),
          work.rejoining(),
          snapshot.unread().isEmpty(),
          work.obstacles);
    }

    List<Subnet> held =
        holds
            ? work.excluded.around(Placeholders.wanted(snapshot, work.reserved))
            : snapshot.cluster().heldRanges();
    work.obstacles.refuseIfAny("renumber the swarm");
    return pools.finish(Placeholders.plan(intent, snapshot, held, work.obstacles.warnings()), pool);
  }

  /**
   * The IDs of a node that is joining again. Its old record must not count as a member that is
   * missing from the play.
   */
  private Set<String> rejoining() {
    return snapshot.journal().map(Unfinished::change).orElse(null) instanceof Rebuild begun
        ? Set.copyOf(begun.ids())
        : Set.of();
  }

  private Optional<Integer> mtu(String typed) {
    if (!typed.equalsIgnoreCase(DesiredNetwork.AUTO)) {
      AddressGuards.checkMtu(typed, obstacles);
      return obstacles.isEmpty() ? Optional.of(Integer.valueOf(typed)) : Optional.empty();
    }
    List<Integer> links = new ArrayList<>();
    for (HostSurvey host : snapshot.hosts().values()) {
      Optional<Integer> link = host.pathMtu().or(() -> host.node().uplink().map(Link::mtu));
      link.ifPresent(links::add);
      obstacles.addIf(
          link.isEmpty(),
          INVALID_MTU,
          "An MTU of auto needs the link that has the swarm address of "
              + host.node().hostname()
              + ", which cannot be read from here. Give a number, or use the playbook renumber");
    }
    return links.stream().min(Integer::compare);
  }

  private List<NetworkIntent> networks() {
    List<NetworkIntent> networks = new ArrayList<>();
    goal.ingress()
        .filter(unused -> !excluded.coversIngress())
        .ifPresent(asked -> networks.add(ingress(asked)));
    Map<String, SwarmSnapshot.ListedNetwork> overlays = new TreeMap<>();
    snapshot.overlays().forEach(overlay -> overlays.put(overlay.name(), overlay));
    for (DeclaredNetwork task : goal.named()) {
      Optional<SwarmSnapshot.ListedNetwork> overlay =
          Optional.ofNullable(overlays.remove(task.name()));
      obstacles.addIf(
          overlay.isEmpty(),
          INVALID_SETTING,
          "The swarm has no overlay "
              + Suggestions.quote(task.name())
              + ", or it is listed twice. "
              + Suggestions.hint(
                  task.name(),
                  snapshot.overlays().stream().map(SwarmSnapshot.ListedNetwork::name).toList()));
      obstacles.addIf(
          excluded.covers(task.name()),
          CONFLICTING_ENTRIES,
          "The overlay "
              + task.name()
              + " has an entry of its own, and the option exclude names it too. Keep one");
      overlay.ifPresent(found -> networks.add(named(task, found)));
    }
    List<SwarmSnapshot.ListedNetwork> rest =
        new ArrayList<>(goal.ingress().isPresent() ? overlays.values() : List.of());
    snapshot.hosts().keySet().forEach(host -> rest.addAll(snapshot.bridgesOf(host)));
    rest.removeIf(excluded::covers);
    for (SwarmSnapshot.ListedNetwork network : rest) {
      boolean mustChange =
          network.spec().filter(spec -> isReserved(spec) || needsMtu(spec)).isPresent();
      String config = network.spec().map(NetworkSpec::configFrom).orElse("");
      if (mustChange && !config.isEmpty()) {
        obstacles.add(
            NETWORK_IN_USE,
            "Network "
                + network.name()
                + " takes its settings from the config-only network "
                + config
                + ". Make both anew with docker_networks first");
      } else if (mustChange || network.isMidway()) {
        DesiredNetwork desired =
            new ExactNetwork(
                network.spec().map(spec -> withMtu(network.isMidway() ? spec : spec.definition())),
                DesiredNetwork.Addressing.KEPT);
        networks.add(
            snapshot.intentFor(network, desired, false, goal.strategy(), goal.reserved(), shared));
      }
    }
    return networks;
  }

  private NetworkIntent ingress(NetworkIntent asked) {
    DesiredSettings desired = (DesiredSettings) asked.desired();
    return asked.with(
        mtu.isPresent() && snapshot.ingress().map(this::needsMtu).orElse(true)
            ? desired.orMtu(mtu.get())
            : desired);
  }

  /**
   * The intent for an overlay that the request names. Unlike a docker_network task, it keeps every
   * setting that the entry leaves out.
   */
  private NetworkIntent named(DeclaredNetwork task, SwarmSnapshot.ListedNetwork overlay) {
    task.checkSyntax(overlay.spec());
    obstacles.addIf(
        !task.isPresent() || !task.args().get(NetworkOptions.CONNECTED).isEmpty(),
        INVALID_SETTING,
        "The entry for "
            + task.name()
            + " removes it or connects containers. Use docker_network for that");
    Optional<NetworkSpec> target =
        task.isMetBy(overlay.spec())
            ? overlay.spec().map(NetworkSpec::definition)
            : task.target(overlay.spec(), obstacles);
    Strategy own = task.args().get(NetworkOptions.STRATEGY);
    DesiredNetwork desired =
        new ExactNetwork(task.namesMtu() ? target : target.map(this::withMtu), task.addressing());
    return snapshot.intentFor(
        overlay,
        desired,
        task.isForced(),
        own == Strategy.REFUSE ? goal.strategy() : own,
        goal.reserved(),
        shared);
  }

  private boolean needsMtu(NetworkSpec network) {
    return mtu.filter(wanted -> wanted != network.mtu()).isPresent();
  }

  private NetworkSpec withMtu(NetworkSpec network) {
    return needsMtu(network) ? network.withMtu(mtu.orElseThrow()) : network;
  }

  private List<BridgeIntent> bridges() {
    List<BridgeIntent> bridges = new ArrayList<>();
    for (String name : snapshot.hosts().keySet()) {
      HostSurvey host = snapshot.host(name);
      checkUnmovable(host.node());
      boolean lacksMtu =
          host.node().gwbridge().map(bridge -> needsMtu(bridge.spec())).orElse(mtu.isPresent());
      DesiredSettings desired = lacksMtu ? host.desired().orMtu(mtu.orElseThrow()) : host.desired();
      bridges.add(
          snapshot.intentFor(
              name, desired, host.rules(), mtu.flatMap(wanted -> daemon(host, wanted))));
    }
    return bridges;
  }

  /** Refuses the reserved addresses on a node that a renumbering cannot move. */
  private void checkUnmovable(NodeState node) {
    String where = " on " + node.hostname();
    for (Subnet subnet : node.docker0().map(own -> own.spec().subnets()).orElse(List.of())) {
      obstacles.addIf(
          !subnet.isIpv4() && subnet.overlapsAny(reserved),
          SUBNET_OVERLAP,
          "The IPv6 subnet "
              + subnet
              + " of docker0"
              + where
              + " is reserved. Change fixed-cidr-v6 in its daemon.json first");
    }
    for (NetworkCopy network : node.networks()) {
      obstacles.addIf(
          network.spec().isConfigOfABridge()
              && isReserved(network.spec())
              && !excluded.covers(network.spec().name()),
          NETWORK_IN_USE,
          "The config-only network "
              + network.spec().brief()
              + where
              + " gives reserved addresses to the networks that use it. Make it anew with"
              + " docker_networks first");
    }
    checkLinks(node);
  }

  private boolean isReserved(NetworkSpec network) {
    return network.subnets().stream().anyMatch(subnet -> subnet.overlapsAny(reserved));
  }

  /** Docker does not show the subnet of a swarm's bridge, but the node's interface has it. */
  private void checkLinks(NodeState node) {
    for (NetworkCopy bridge :
        node.bridges().stream().filter(each -> !excluded.covers(each.spec().name())).toList()) {
      node.links().stream()
          .filter(link -> bridge.spec().isSwarmScoped() && link.name().equals(bridge.device()))
          .flatMap(link -> link.addresses().stream())
          .filter(address -> reserved.stream().anyMatch(range -> range.hasHost(address)))
          .forEach(
              address ->
                  obstacles.add(
                      NETWORK_IN_USE,
                      "The swarm's bridge "
                          + bridge.spec().name()
                          + " has the reserved address "
                          + address
                          + " on "
                          + node.hostname()
                          + ". Make it anew with docker_networks first"));
    }
  }

  /** The daemon's settings with this MTU. Empty if docker0 and future networks have it already. */
  private Optional<DaemonSettings> daemon(HostSurvey host, int wanted) {
    DaemonSettings file = host.daemon().file();
    Map<String, String> defaults = new TreeMap<>(file.defaultMtus());
    for (String driver : List.of("bridge", "overlay")) {
      if (!defaults
          .getOrDefault(driver, String.valueOf(NetworkSpec.USUAL_MTU))
          .equals(String.valueOf(wanted))) {
        if (host.daemon().takesDefaultOptions()) {
          defaults.put(driver, String.valueOf(wanted));
        } else {
          obstacles.warn(
              "Before Docker 24, a daemon has no default MTU for new networks. On "
                  + host.node().hostname()
                  + ", give each the option "
                  + NetworkSpec.MTU
                  + ".");
        }
      }
    }
    boolean isSet =
        host.node().docker0().map(own -> own.spec().mtu() == wanted).orElse(true)
            && (file.mtu() == 0 || file.mtu() == wanted);
    return isSet && defaults.equals(file.defaultMtus())
        ? Optional.empty()
        : Optional.of(file.withMtus(isSet ? file.mtu() : wanted, defaults));
  }
}
