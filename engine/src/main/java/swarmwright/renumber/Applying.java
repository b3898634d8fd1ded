package swarmwright.renumber;

import static swarmwright.protocol.ErrorCode.HOSTS_MISSING;
import static swarmwright.protocol.ErrorCode.STALE_PLAN;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.address.Subnet;
import swarmwright.cluster.Diagnosis;
import swarmwright.cluster.Inventory;
import swarmwright.cluster.NetworkCopy;
import swarmwright.docker.DaemonSettings;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.plan.DaemonEdit;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Strategy;
import swarmwright.plan.Swap;
import swarmwright.plan.Unfinished;
import swarmwright.planner.ExactWish;
import swarmwright.planner.Intent;
import swarmwright.planner.SettingsWish;
import swarmwright.planner.Wish;
import swarmwright.protocol.Words;

/** Plans just what a saved plan says, or refuses with what has changed since. */
public final class Applying {
  private final SavedPlan saved;
  private final Estate estate;
  private final Obstacles stale = new Obstacles();

  private Applying(SavedPlan saved, Estate estate) {
    this.saved = saved;
    this.estate = estate;
  }

  /** {@code managers} are the IDs of those that can take steps. */
  public static Plan plan(
      SavedPlan saved,
      Estate estate,
      Set<String> managers,
      Duration patience,
      Set<String> accepted) {
    Applying work = new Applying(saved, estate);
    saved
        .swarm()
        .filter(id -> !id.equals(estate.swarmId()))
        .ifPresent(
            id ->
                work.stale.add(
                    STALE_PLAN,
                    "It was made for the swarm " + id + ", and this is " + estate.swarmId()));
    work.checkMembers();
    Intent intent =
        new Intent(
            work.networks(),
            work.bridges(),
            managers,
            Optional.of(estate.unread()),
            patience,
            new Intent.Ranges(saved.reserved(), List.of(), false),
            accepted);
    work.stale.refuseIfAny("apply the saved plan");
    Plan plan =
        Placeholders.plan(
            intent,
            estate,
            saved.held().stream().flatMap(range -> Subnet.around(range).stream()).toList(),
            List.of());
    ReviewedSteps.check(saved, plan, estate, work.stale);
    work.stale.refuseIfAny("apply the saved plan");
    return plan;
  }

  private void checkMembers() {
    // A node that is joining again has no record, or two, for a while.
    if (estate.journal().map(Unfinished::change).orElse(null) instanceof Rebuild) {
      return;
    }
    List<String> now = new ArrayList<>(SavedPlan.membersOf(estate.cluster()));
    for (String member : saved.members()) {
      stale.addIf(!now.remove(member), STALE_PLAN, "The swarm no longer has the member " + member);
    }
    now.forEach(member -> stale.add(STALE_PLAN, "The swarm has a new member, " + member));
    Set<String> present =
        estate.hosts().values().stream()
            .map(host -> SavedPlan.nameOf(host.node()))
            .collect(Collectors.toSet());
    Stream.concat(
            saved.networks().stream().map(SavedPlan.Entry::node),
            saved.nodes().stream().map(SavedPlan.OnNode::node))
        .distinct()
        .filter(node -> !node.isEmpty() && !present.contains(node))
        .forEach(
            node ->
                stale.add(
                    HOSTS_MISSING,
                    "The plan concerns " + node + ", which this run lacks or cannot read"));
  }

  private Optional<SavedPlan.Entry> entry(String name, String node) {
    return saved.networks().stream()
        .filter(each -> !each.isIngress() && each.name().equals(name) && each.node().equals(node))
        .findFirst();
  }

  private List<Intent.OfNetwork> networks() {
    List<Intent.OfNetwork> networks = new ArrayList<>();
    Optional<SavedPlan.Entry> ingress =
        saved.networks().stream().filter(SavedPlan.Entry::isIngress).findFirst();
    Wish forIngress = wish(ingress, estate.ingress(), "The ingress network");
    if (ingress.isPresent() || estate.isIngressMidway()) {
      networks.add(
          Intent.OfNetwork.ingress(
              forIngress,
              ingress.filter(SavedPlan.Entry::force).isPresent(),
              ingress.map(SavedPlan.Entry::strategy).orElse(Strategy.REFUSE),
              saved.reserved()));
    }
    List<Estate.Holding> all = new ArrayList<>(estate.overlays());
    estate.hosts().keySet().forEach(host -> all.addAll(estate.bridgesOf(host)));
    Set<SavedPlan.Entry> unseen = new LinkedHashSet<>(saved.networks());
    Inventory shared = estate.inventory();
    for (Estate.Holding network : all) {
      String node =
          network.host().isEmpty() ? "" : SavedPlan.nameOf(estate.host(network.host()).node());
      Optional<SavedPlan.Entry> entry = entry(network.name(), node);
      entry.ifPresent(unseen::remove);
      Wish wish =
          wish(
              entry,
              network.spec(),
              "Network " + network.name() + (node.isEmpty() ? "" : " on " + node));
      if (entry.isPresent() || network.isMidway()) {
        networks.add(
            estate.intentFor(
                network,
                wish,
                entry.filter(SavedPlan.Entry::force).isPresent(),
                entry.map(SavedPlan.Entry::strategy).orElse(Strategy.REFUSE),
                saved.reserved(),
                shared));
      }
    }
    // A way back is no less good for a network that has been deleted.
    for (SavedPlan.Entry gone : unseen) {
      stale.addIf(
          !saved.steps().isEmpty() && !gone.isIngress() && !gone.name().equals(Network.GWBRIDGE),
          STALE_PLAN,
          "Network "
              + gone.name()
              + (gone.node().isEmpty() ? "" : " on " + gone.node())
              + " is gone");
    }
    return networks;
  }

  /**
   * A network of the plan must be as it was, or as it is to be. Any other must be outside the
   * reserved ranges.
   */
  private Wish wish(Optional<SavedPlan.Entry> entry, Optional<NetworkSpec> now, String title) {
    if (entry.isEmpty()) {
      List<Subnet> reserved =
          saved.reserved().stream().flatMap(range -> Subnet.around(range).stream()).toList();
      now.stream()
          .flatMap(spec -> spec.subnets().stream())
          .filter(subnet -> reserved.stream().anyMatch(subnet::overlaps))
          .forEach(
              subnet ->
                  stale.add(
                      STALE_PLAN,
                      title + " is in a reserved range (" + subnet + "), and not in the plan"));
      return new ExactWish(now.map(NetworkSpec::definition), Wish.Addressing.NAMED);
    }
    Wish wish = new ExactWish(entry.get().to(), Wish.Addressing.NAMED);
    Optional<NetworkSpec> from = entry.get().from();
    boolean isAsBefore =
        new ExactWish(from, Wish.Addressing.NAMED).isMetBy(now)
            && from.map(NetworkSpec::labels).equals(now.map(NetworkSpec::labels))
            && from.map(NetworkSpec::mtu).equals(now.map(NetworkSpec::mtu))
            && from.map(NetworkSpec::ipamDriver).equals(now.map(NetworkSpec::ipamDriver))
            && from.map(NetworkSpec::ipamOptions).equals(now.map(NetworkSpec::ipamOptions))
            && !hasGained(from, now);
    stale.addIf(
        !isAsBefore && !wish.isMetBy(now),
        STALE_PLAN,
        title
            + " was "
            + from.map(Briefing::brief).orElse("absent")
            + ", and is now "
            + now.map(Briefing::brief).orElse("absent")
            + (from.map(Briefing::brief).equals(now.map(Briefing::brief))
                ? " with other labels or options"
                : ""));
    return wish;
  }

  /**
   * Whether it has an option or a pool that the plan never saw, and so would drop. A way back knows
   * only what was asked for, to which a daemon adds options of its own.
   */
  private boolean hasGained(Optional<NetworkSpec> from, Optional<NetworkSpec> now) {
    return !saved.steps().isEmpty()
        && !new ExactWish(now.map(NetworkSpec::definition), Wish.Addressing.NAMED).isMetBy(from);
  }

  private List<Intent.OfBridge> bridges() {
    List<Intent.OfBridge> bridges = new ArrayList<>();
    estate
        .hosts()
        .forEach(
            (name, host) -> {
              String node = SavedPlan.nameOf(host.node());
              Optional<SavedPlan.Entry> entry = entry(Network.GWBRIDGE, node);
              Optional<Swap> begun =
                  Optional.ofNullable(host.journals().get(Network.GWBRIDGE))
                      .flatMap(work -> work.change().replaces());
              Wish wish =
                  wish(
                      entry,
                      begun.map(Swap::to).orElse(host.node().gwbridge().map(NetworkCopy::spec)),
                      Network.GWBRIDGE + " on " + node);
              saved.nodes().stream()
                  .filter(each -> each.node().equals(node))
                  .forEach(
                      own -> {
                        Intent.BridgeRules rules =
                            new Intent.BridgeRules(
                                entry.filter(SavedPlan.Entry::force).isPresent(),
                                own.method(),
                                own.restartsContainers(),
                                own.allowsDowntime(),
                                own.keepsPorts(),
                                saved.reserved(),
                                host.rules().addresses());
                        bridges.add(
                            estate.intentFor(
                                name,
                                entry.isPresent() ? wish : SettingsWish.keeping(Diagnosis.DEFAULT),
                                rules,
                                daemon(own, host)));
                      });
            });
    return bridges;
  }

  private Optional<DaemonSettings> daemon(SavedPlan.OnNode own, HostSurvey host) {
    if (own.daemonFrom().isEmpty()
        || own.daemonTo().isEmpty()
        || host.daemon().problem().isPresent()) {
      return own.daemonTo();
    }
    DaemonSettings file = host.daemon().file();
    List<String> changed = new ArrayList<>(file.keysThatDifferFrom(own.daemonFrom().get()));
    changed.retainAll(file.keysThatDifferFrom(own.daemonTo().get()));
    // A way back spells out what the old file left to the default. A node that the run never got to
    // needs none of that.
    boolean wasNeverChanged =
        saved.steps().isEmpty()
            && !estate.isRebuilding(host)
            && changed.stream().allMatch(key -> file.byKey().getOrDefault(key, "").isEmpty())
            && !file.equals(own.daemonFrom().get())
            && host.node()
                .docker0()
                .filter(bridge -> DaemonEdit.shows(bridge.spec(), own.daemonTo().get()))
                .isPresent();
    if (wasNeverChanged) {
      return Optional.empty();
    }
    changed.removeIf(
        key -> saved.steps().isEmpty() && file.byKey().getOrDefault(key, "").isEmpty());
    stale.addIf(
        !changed.isEmpty(),
        STALE_PLAN,
        "In the daemon.json of " + own.node() + ", " + Words.list(changed) + " changed");
    return own.daemonTo();
  }
}
