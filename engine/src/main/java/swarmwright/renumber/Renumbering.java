package swarmwright.renumber;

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
import swarmwright.cluster.Inventory;
import swarmwright.cluster.NetworkCopy;
import swarmwright.cluster.NodeState;
import swarmwright.docker.DaemonSettings;
import swarmwright.docker.NetworkSpec;
import swarmwright.host.Link;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Strategy;
import swarmwright.plan.Unfinished;
import swarmwright.planner.AddressGuards;
import swarmwright.planner.ExactWish;
import swarmwright.planner.Intent;
import swarmwright.planner.NetworkOptions;
import swarmwright.planner.NodeGuards;
import swarmwright.planner.SettingsWish;
import swarmwright.planner.TaskWish;
import swarmwright.planner.Wish;
import swarmwright.protocol.Spelling;

/** Turns a goal for a whole swarm into a wish for each network that it concerns. */
public final class Renumbering {
  private final Goal goal;
  private final Estate estate;
  private final Obstacles obstacles = new Obstacles();
  private final List<Subnet> reserved;
  private final Optional<Integer> mtu;
  private final Inventory shared;

  private Renumbering(Goal goal, Estate estate) {
    this.goal = goal;
    this.estate = estate;
    reserved =
        goal.evicts()
            ? AddressGuards.reserved(goal.reserved(), obstacles).stream()
                .map(Claim::subnet)
                .toList()
            : List.of();
    mtu = goal.mtu().flatMap(this::mtu);
    shared = estate.inventory();
  }

  /** {@code managers} are the IDs of those that can take steps. */
  public static Plan plan(Goal goal, Estate estate, Set<String> managers, Duration patience) {
    Renumbering work = new Renumbering(goal, estate);
    boolean holds = goal.ingress().isPresent() && estate.unread().isEmpty();
    // Unfinished work must not wait for the operator's word on the pool.
    List<Subnet> reservedPool =
        holds && estate.journal().isEmpty()
            ? Placeholders.reservedPool(estate, work.reserved)
            : List.of();
    Intent intent =
        new Intent(
            work.networks(),
            work.bridges(),
            managers,
            Optional.of(estate.unread()),
            patience,
            new Intent.Ranges(goal.reserved(), goal.pool(), goal.evicts(), reservedPool),
            goal.accepted());
    if (goal.isSweeping()) {
      NodeGuards.checkAllInPlay(
          estate.cluster(),
          estate.seen().nodes().keySet(),
          work.rejoining(),
          estate.unread().isEmpty(),
          work.obstacles);
    }

    List<Subnet> held =
        holds ? Placeholders.wanted(estate, work.reserved) : estate.cluster().heldRanges();
    work.obstacles.refuseIfAny("renumber the swarm");
    return Placeholders.plan(intent, estate, held, work.obstacles.warnings());
  }

  /** The old record of a node that is joining again is no member that the run lacks. */
  private Set<String> rejoining() {
    return estate.journal().map(Unfinished::change).orElse(null) instanceof Rebuild begun
        ? Set.copyOf(begun.ids())
        : Set.of();
  }

  private Optional<Integer> mtu(String typed) {
    if (!typed.equalsIgnoreCase(Wish.AUTO)) {
      AddressGuards.checkMtu(typed, obstacles);
      return obstacles.isEmpty() ? Optional.of(Integer.valueOf(typed)) : Optional.empty();
    }
    List<Integer> links = new ArrayList<>();
    for (HostSurvey host : estate.hosts().values()) {
      host.pathMtu()
          .or(() -> host.node().uplink().map(Link::mtu))
          .ifPresentOrElse(
              links::add,
              () ->
                  obstacles.add(
                      INVALID_MTU,
                      "For an MTU of auto, the link with the swarm address of "
                          + host.node().hostname()
                          + " must be seen, and is not. Give a number, or use the playbook"
                          + " renumber"));
    }
    return links.stream().min(Integer::compare);
  }

  private List<Intent.OfNetwork> networks() {
    List<Intent.OfNetwork> networks = new ArrayList<>();
    goal.ingress().ifPresent(asked -> networks.add(ingress(asked)));
    Map<String, Estate.Holding> overlays = new TreeMap<>();
    estate.overlays().forEach(overlay -> overlays.put(overlay.name(), overlay));
    for (TaskWish task : goal.named()) {
      Optional<Estate.Holding> overlay = Optional.ofNullable(overlays.remove(task.name()));
      obstacles.addIf(
          overlay.isEmpty(),
          INVALID_SETTING,
          "The swarm has no overlay "
              + Spelling.quote(task.name())
              + ", or it is listed twice. "
              + Spelling.hint(
                  task.name(), estate.overlays().stream().map(Estate.Holding::name).toList()));
      overlay.ifPresent(found -> networks.add(named(task, found)));
    }
    List<Estate.Holding> rest =
        new ArrayList<>(goal.ingress().isPresent() ? overlays.values() : List.of());
    estate.hosts().keySet().forEach(host -> rest.addAll(estate.bridgesOf(host)));
    for (Estate.Holding network : rest) {
      boolean mustChange =
          network
              .spec()
              .filter(
                  spec ->
                      spec.subnets().stream()
                              .anyMatch(subnet -> reserved.stream().anyMatch(subnet::overlaps))
                          || needsMtu(spec))
              .isPresent();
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
        Wish wish =
            new ExactWish(
                network.spec().map(spec -> withMtu(network.isMidway() ? spec : spec.definition())),
                Wish.Addressing.KEPT);
        networks.add(
            estate.intentFor(network, wish, false, goal.strategy(), goal.reserved(), shared));
      }
    }
    return networks;
  }

  private Intent.OfNetwork ingress(Intent.OfNetwork asked) {
    SettingsWish wish = (SettingsWish) asked.wish();
    return asked.with(
        mtu.isPresent() && estate.ingress().map(this::needsMtu).orElse(true)
            ? wish.orMtu(mtu.get())
            : wish);
  }

  /** Unlike a task of docker_network, an entry keeps all that it leaves out. */
  private Intent.OfNetwork named(TaskWish task, Estate.Holding overlay) {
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
    Wish wish =
        new ExactWish(task.namesMtu() ? target : target.map(this::withMtu), task.addressing());
    return estate.intentFor(
        overlay,
        wish,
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

  private List<Intent.OfBridge> bridges() {
    List<Intent.OfBridge> bridges = new ArrayList<>();
    estate
        .hosts()
        .forEach(
            (name, host) -> {
              host.node().docker0().stream()
                  .flatMap(own -> own.spec().subnets().stream())
                  .filter(
                      subnet -> !subnet.isIpv4() && reserved.stream().anyMatch(subnet::overlaps))
                  .forEach(
                      subnet ->
                          obstacles.add(
                              SUBNET_OVERLAP,
                              "The IPv6 subnet "
                                  + subnet
                                  + " of docker0 on "
                                  + host.node().hostname()
                                  + " is reserved. Change fixed-cidr-v6 in its daemon.json first"));
              host.node().networks().stream()
                  .map(NetworkCopy::spec)
                  .filter(
                      spec ->
                          spec.isConfigOfABridge()
                              && spec.subnets().stream()
                                  .anyMatch(subnet -> reserved.stream().anyMatch(subnet::overlaps)))
                  .forEach(
                      spec ->
                          obstacles.add(
                              NETWORK_IN_USE,
                              "The config-only network "
                                  + spec.brief()
                                  + " on "
                                  + host.node().hostname()
                                  + " gives reserved addresses to the networks that use it. Make it"
                                  + " anew with docker_networks first"));
              checkLinks(host.node());
              boolean hasMtu =
                  mtu.isEmpty()
                      || host.node()
                          .gwbridge()
                          .map(NetworkCopy::spec)
                          .filter(spec -> !needsMtu(spec))
                          .isPresent();
              bridges.add(
                  estate.intentFor(
                      name,
                      hasMtu ? host.wish() : host.wish().orMtu(mtu.orElseThrow()),
                      host.rules(),
                      mtu.flatMap(wanted -> daemon(host, wanted))));
            });
    return bridges;
  }

  /** Docker does not show the subnet of a swarm's bridge, but the node's interface has it. */
  private void checkLinks(NodeState node) {
    for (NetworkCopy bridge : node.bridges()) {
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

  /** Empty if docker0 and the networks to come have that MTU without a change. */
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
