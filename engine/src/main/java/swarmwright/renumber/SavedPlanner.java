package swarmwright.renumber;

import static swarmwright.protocol.ErrorCode.HOSTS_MISSING;
import static swarmwright.protocol.ErrorCode.STALE_PLAN;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.address.Subnet;
import swarmwright.docker.DaemonSettings;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.gwbridge.BridgeIntent;
import swarmwright.gwbridge.DaemonEdit;
import swarmwright.gwbridge.PoolIntent;
import swarmwright.gwbridge.Rebuild;
import swarmwright.network.DesiredNetwork;
import swarmwright.network.DesiredSettings;
import swarmwright.network.ExactNetwork;
import swarmwright.network.NetworkIntent;
import swarmwright.pipeline.Intent;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.Unfinished;
import swarmwright.protocol.Words;
import swarmwright.services.Strategy;
import swarmwright.swarm.Diagnosis;
import swarmwright.swarm.Inventory;

/**
 * Plans exactly what a saved plan says, or refuses and lists what has changed since it was saved.
 */
public final class SavedPlanner {
  private final SavedPlan saved;
  private final SwarmSnapshot snapshot;
  private final Obstacles stale = new Obstacles();

  private final Exclusions excluded;

  private SavedPlanner(SavedPlan saved, SwarmSnapshot snapshot, List<String> excluded) {
    this.excluded = new Exclusions(excluded, snapshot);
    this.saved = saved;
    this.snapshot = snapshot;
  }

  /** {@code managers} are the IDs of those that can take steps. */
  public static Plan plan(
      SavedPlan saved,
      SwarmSnapshot snapshot,
      Set<String> managers,
      Duration patience,
      Set<String> accepted,
      List<String> excluded) {
    SavedPlanner work = new SavedPlanner(saved, snapshot, excluded);
    work.excluded.check(work.stale);
    String swarmId = saved.swarm().orElse(snapshot.swarmId());
    work.stale.addIf(
        !swarmId.equals(snapshot.swarmId()),
        STALE_PLAN,
        "It was made for the swarm " + swarmId + ", and this is " + snapshot.swarmId());
    work.checkMembers();
    PoolPlanner pools = new PoolPlanner(snapshot);
    Optional<PoolIntent> pool = saved.swarmPool().map(move -> pools.saved(move, work.stale));
    work.stale.addIf(
        ReviewedSteps.prunes(saved),
        STALE_PLAN,
        "It is a repair, so give it to the playbook repair");
    Intent intent =
        new Intent(
            work.networks(),
            work.bridges().stream().map(bridge -> bridge.with(pool)).toList(),
            managers,
            Optional.of(snapshot.unread()),
            patience,
            new Intent.Ranges(saved.reserved(), List.of(), false),
            accepted);
    work.stale.refuseIfAny("apply the saved plan");
    Plan plan = Placeholders.plan(intent, snapshot, work.placeholders(), List.of());
    plan = pool.isPresent() ? pools.finish(plan, pool.get()) : plan;
    ReviewedSteps.check(saved, plan, snapshot, work.stale);
    work.stale.refuseIfAny("apply the saved plan");
    return plan;
  }

  /** A repair is planned anew from the findings, and may do no more than the saved one. */
  public static void checkRepair(
      SavedPlan saved, SavedPlan now, Plan plan, SwarmSnapshot snapshot) {
    Obstacles stale = new Obstacles();
    stale.addIf(!saved.swarm().equals(now.swarm()), STALE_PLAN, "It was made for another swarm");
    stale.addIf(
        saved.steps().isEmpty()
            ? !plan.changes().isEmpty()
            : saved.networks().stream()
                .anyMatch(entry -> entry.from().isPresent() && !entry.force()),
        STALE_PLAN,
        "It is not a plan of this repair");
    stale.addIf(
        !saved.networks().containsAll(now.networks()) || !saved.nodes().containsAll(now.nodes()),
        STALE_PLAN,
        "It now rebuilds other nodes, or gives them other settings");
    ReviewedSteps.check(saved, plan, snapshot, stale);
    stale.refuseIfAny("apply the saved plan");
  }

  /** One that would overlap an excluded overlay is left out, since the plan has no others. */
  private List<Subnet> placeholders() {
    return saved.held().stream()
        .flatMap(range -> Subnet.around(range).stream())
        .filter(range -> excluded.around(List.of(range)).contains(range))
        .toList();
  }

  private void checkMembers() {
    // A node that is joining again has no record, or two, for a while.
    if (snapshot.journal().map(Unfinished::change).orElse(null) instanceof Rebuild) {
      return;
    }
    List<String> now = new ArrayList<>(SavedPlan.membersOf(snapshot.cluster()));
    for (String member : saved.members()) {
      stale.addIf(!now.remove(member), STALE_PLAN, "The swarm no longer has the member " + member);
    }
    now.forEach(member -> stale.add(STALE_PLAN, "The swarm has a new member, " + member));
    Set<String> present =
        snapshot.hosts().values().stream()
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

  private List<NetworkIntent> networks() {
    List<NetworkIntent> networks = new ArrayList<>();
    Optional<SavedPlan.Entry> ingress =
        saved.networks().stream().filter(SavedPlan.Entry::isIngress).findFirst();
    if (!excluded.coversIngress()) {
      DesiredNetwork desired = desired(ingress, snapshot.ingress(), "The ingress network");
      if (ingress.isPresent() || snapshot.isIngressMidway()) {
        Strategy strategy = ingress.map(SavedPlan.Entry::strategy).orElse(Strategy.REFUSE);
        networks.add(
            NetworkIntent.ingress(
                desired,
                ingress.filter(SavedPlan.Entry::force).isPresent(),
                strategy,
                saved.reserved()));
      }
    }
    List<SwarmSnapshot.ListedNetwork> all = new ArrayList<>(snapshot.overlays());
    snapshot.hosts().keySet().forEach(host -> all.addAll(snapshot.bridgesOf(host)));
    Set<SavedPlan.Entry> unseen = new LinkedHashSet<>(saved.networks());
    Inventory shared = snapshot.inventory();
    for (SwarmSnapshot.ListedNetwork network : all) {
      String node =
          network.host().isEmpty() ? "" : SavedPlan.nameOf(snapshot.host(network.host()).node());
      Optional<SavedPlan.Entry> entry = entry(network.name(), node);
      entry.ifPresent(unseen::remove);
      if (excluded.covers(network)) {
        continue;
      }
      DesiredNetwork desired =
          desired(
              entry,
              network.spec(),
              "Network " + network.name() + (node.isEmpty() ? "" : " on " + node));
      if (entry.isPresent() || network.isMidway()) {
        networks.add(
            snapshot.intentFor(
                network,
                desired,
                entry.filter(SavedPlan.Entry::force).isPresent(),
                entry.map(SavedPlan.Entry::strategy).orElse(Strategy.REFUSE),
                saved.reserved(),
                shared));
      }
    }
    // A way back can be applied even if one of its networks has been deleted since.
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
   * A network in the plan must have its old definition or its new one. Any other network must be
   * outside the reserved ranges.
   */
  private DesiredNetwork desired(
      Optional<SavedPlan.Entry> entry, Optional<NetworkSpec> now, String title) {
    if (entry.isEmpty()) {
      List<Subnet> reserved =
          saved.reserved().stream().flatMap(range -> Subnet.around(range).stream()).toList();
      for (Subnet subnet : now.map(NetworkSpec::subnets).orElse(List.of())) {
        stale.addIf(
            subnet.overlapsAny(reserved),
            STALE_PLAN,
            title + " is in a reserved range (" + subnet + "), and not in the plan");
      }
      return new ExactNetwork(now.map(NetworkSpec::definition), DesiredNetwork.Addressing.NAMED);
    }
    DesiredNetwork desired = new ExactNetwork(entry.get().to(), DesiredNetwork.Addressing.NAMED);
    Optional<NetworkSpec> from = entry.get().from();
    boolean isAsBefore =
        new ExactNetwork(from, DesiredNetwork.Addressing.NAMED).isMetBy(now)
            && from.map(NetworkSpec::labels).equals(now.map(NetworkSpec::labels))
            && from.map(NetworkSpec::mtu).equals(now.map(NetworkSpec::mtu))
            && from.map(NetworkSpec::ipamDriver).equals(now.map(NetworkSpec::ipamDriver))
            && from.map(NetworkSpec::ipamOptions).equals(now.map(NetworkSpec::ipamOptions))
            && !hasGained(from, now);
    stale.addIf(
        !isAsBefore && !desired.isMetBy(now),
        STALE_PLAN,
        title
            + " was "
            + from.map(PlanSummary::brief).orElse("absent")
            + ", and is now "
            + now.map(PlanSummary::brief).orElse("absent")
            + (from.map(PlanSummary::brief).equals(now.map(PlanSummary::brief))
                ? " with other labels or options"
                : ""));
    return desired;
  }

  /**
   * Whether the network has gained an option or a pool that the plan would drop. A way back is
   * exempt: it records only what the run asked for, and daemons add options of their own.
   */
  private boolean hasGained(Optional<NetworkSpec> from, Optional<NetworkSpec> now) {
    return !saved.steps().isEmpty()
        && !new ExactNetwork(now.map(NetworkSpec::definition), DesiredNetwork.Addressing.NAMED)
            .isMetBy(from);
  }

  private List<BridgeIntent> bridges() {
    List<BridgeIntent> bridges = new ArrayList<>();
    Map<String, SavedPlan.OnNode> planned = new HashMap<>();
    saved.nodes().forEach(each -> planned.put(each.node(), each));
    for (String name : snapshot.hosts().keySet()) {
      HostSurvey host = snapshot.host(name);
      String node = SavedPlan.nameOf(host.node());
      Optional<SavedPlan.Entry> entry = entry(Network.GWBRIDGE, node);
      DesiredNetwork desired = desired(entry, host.gwbridge(), Network.GWBRIDGE + " on " + node);
      SavedPlan.OnNode own = planned.get(node);
      if (own != null) {
        BridgeIntent.Rules rules =
            new BridgeIntent.Rules(
                entry.filter(SavedPlan.Entry::force).isPresent(),
                own.method(),
                own.restartsContainers(),
                own.allowsDowntime(),
                own.keepsPorts(),
                saved.reserved(),
                host.rules().addresses());
        DesiredNetwork aim =
            entry.isPresent() ? desired : DesiredSettings.keeping(Diagnosis.DEFAULT);
        bridges.add(snapshot.intentFor(name, aim, rules, daemon(own, host)));
      }
    }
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
    // A way back names values that the old file left to Docker's defaults. A node that the run
    // never reached does not need them written.
    boolean wasNeverChanged =
        saved.steps().isEmpty()
            && !snapshot.isRebuilding(host)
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
