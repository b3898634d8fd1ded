package swarmwright.renumber;

import static swarmwright.protocol.ErrorCode.HOSTS_MISSING;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.docker.Network;
import swarmwright.docker.SwarmPool;
import swarmwright.gwbridge.BridgeIntent;
import swarmwright.gwbridge.DaemonEdit;
import swarmwright.gwbridge.PoolIntent;
import swarmwright.gwbridge.Rebuild;
import swarmwright.network.DesiredNetwork;
import swarmwright.network.NetworkIntent;
import swarmwright.network.OriginalNetwork;
import swarmwright.nodes.GoneNodes;
import swarmwright.nodes.NodeStep;
import swarmwright.pipeline.Intent;
import swarmwright.pipeline.Planner;
import swarmwright.plan.Change;
import swarmwright.plan.Fingerprint;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Step;
import swarmwright.plan.Unfinished;
import swarmwright.protocol.Words;
import swarmwright.safety.Accept;
import swarmwright.services.Drain;
import swarmwright.services.PlacementHold;
import swarmwright.services.Strategy;
import swarmwright.swarm.Diagnosis;
import swarmwright.swarm.Inventory;

/**
 * Plans the way back from all unfinished work, in the swarm's journal and in the nodes' own.
 *
 * <p>It asks the planner for each of those networks as it was, and for nothing else. Only a rebuild
 * whose node is gone for good cannot be put back. That is given up, on the operator's word.
 */
public final class AbortPlanner {
  private static final DesiredNetwork ORIGINAL = new OriginalNetwork(Optional.empty());

  private AbortPlanner() {}

  /** {@code managers} are the IDs of those that can take steps. */
  public static Plan plan(
      SwarmSnapshot snapshot, Set<String> managers, Duration patience, GoneNodes gone) {

    List<Rebuild> rebuilds = new ArrayList<>();
    List<Rebuild> absent = new ArrayList<>();
    for (Change change : snapshot.journal().map(Unfinished::changes).orElse(List.of())) {
      if (change instanceof Rebuild begun) {
        boolean isHere = snapshot.hosts().values().stream().anyMatch(host -> isNodeOf(begun, host));
        (isHere ? rebuilds : absent).add(begun);
      }
    }
    List<PlannedChange> changes = new ArrayList<>();
    absent.forEach(begun -> changes.add(givingUp(begun, snapshot, gone)));
    Optional<Unfinished> journal = snapshot.journal().flatMap(work -> work.without(absent));
    if (!absent.isEmpty() && journal.isEmpty()) {
      return new Plan(Fingerprint.NONE, afterRemovals(changes, gone), List.of());
    }
    // Whatever a drain of this node interrupts was accepted when the rebuild began.
    Set<String> accepted = new TreeSet<>(gone.accepted());
    rebuilds.stream()
        .flatMap(begun -> begun.running().keySet().stream())
        .flatMap(id -> snapshot.cluster().service(id).stream())
        .forEach(service -> accepted.add(Accept.downtimeOf(service.name())));
    // A host that is away must not keep the others' work from being put back.
    Map<String, String> unread = journal.isPresent() ? snapshot.unread() : Map.of();
    Plan plan =
        Planner.plan(
            new Intent(
                networks(snapshot),
                bridges(snapshot, rebuilds),
                managers,
                Optional.of(unread),
                patience,
                new Intent.Ranges(List.of(), List.of(), false),
                accepted),
            snapshot.seen(),
            journal);
    changes.addAll(plan.changes());
    return plan.with(afterRemovals(changes, gone), List.of());
  }

  /**
   * Nothing is to wait for a node that is gone, so its record goes as soon as the run has the lock.
   */
  private static List<PlannedChange> afterRemovals(List<PlannedChange> changes, GoneNodes gone) {
    List<PlannedChange> all = new ArrayList<>(changes);
    changes.stream()
        .filter(planned -> planned.resumes().filter(Change::takesLock).isPresent())
        .findFirst()
        .ifPresent(
            first -> {
              List<Step> steps = new ArrayList<>();
              gone.removals().forEach(removal -> steps.addAll(removal.steps()));
              steps.addAll(first.steps());
              all.set(all.indexOf(first), first.with(first.change(), steps));
            });
    return all;
  }

  /** A node that has joined again has a new ID. */
  private static boolean isNodeOf(Rebuild begun, HostSurvey host) {
    return begun.ids().contains(host.node().id())
        || (begun.leavesSwarm() && begun.hostname().equals(host.node().hostname()));
  }

  private static List<NetworkIntent> networks(SwarmSnapshot snapshot) {
    List<NetworkIntent> networks = new ArrayList<>();
    if (snapshot.isIngressMidway()) {
      networks.add(NetworkIntent.ingress(ORIGINAL, false, Strategy.REFUSE, List.of()));
    }
    Inventory shared = snapshot.inventory();
    Stream.concat(
            snapshot.overlays().stream(),
            snapshot.hosts().keySet().stream().flatMap(host -> snapshot.bridgesOf(host).stream()))
        .filter(SwarmSnapshot.ListedNetwork::isMidway)
        .forEach(
            network ->
                networks.add(
                    snapshot.intentFor(
                        network, ORIGINAL, false, Strategy.REFUSE, List.of(), shared)));
    return networks;
  }

  private static List<BridgeIntent> bridges(SwarmSnapshot snapshot, List<Rebuild> inSwarm) {
    List<BridgeIntent> bridges = new ArrayList<>();
    snapshot
        .hosts()
        .forEach(
            (name, host) -> {
              List<Rebuild> begun =
                  Stream.concat(
                          inSwarm.stream().filter(rebuild -> isNodeOf(rebuild, host)),
                          Stream.ofNullable(host.journals().get(Network.GWBRIDGE))
                              .map(own -> (Rebuild) own.change()))
                      .toList();
              if (begun.isEmpty()) {
                return;
              }
              Optional<Rebuild.Bridge> stored =
                  begun.stream().flatMap(each -> each.bridge().stream()).findFirst();
              Optional<Rebuild.Bridge> back = stored.map(bridge -> bridge.original(host.node()));
              SwarmPool made = snapshot.pools().made();
              Optional<PoolIntent> pool =
                  stored
                      .flatMap(Rebuild.Bridge::daemon)
                      .flatMap(DaemonEdit::originalPool)
                      .map(old -> new PoolIntent(made, old.over(made), Optional.empty(), true));
              // A node that had no bridge gets Docker's own.
              DesiredNetwork desired =
                  new OriginalNetwork(
                      back.map(bridge -> bridge.transition().to().orElse(Diagnosis.DEFAULT)));
              BridgeIntent.Rules own = host.rules();
              bridges.add(
                  snapshot
                      .intentFor(
                          name,
                          desired,
                          new BridgeIntent.Rules(
                              false,
                              begun.get(0).method(),
                              /* restartsContainers= */ true,
                              own.allowsDowntime(),
                              false,
                              List.of(),
                              own.addresses()),
                          back.flatMap(Rebuild.Bridge::daemon).map(DaemonEdit::after))
                      .with(pool));
            });
    return bridges;
  }

  /** Removes the node's record, and lets the tasks that were held for it start elsewhere. */
  private static PlannedChange givingUp(Rebuild begun, SwarmSnapshot snapshot, GoneNodes gone) {
    String id = GoneNodes.idOf(begun.hostname());
    Drain drain = begun.drain().orElseThrow();
    List<String> held = drain.holds().stream().map(PlacementHold::service).toList();
    String why =
        "Its node "
            + begun.hostname()
            + " is not among the hosts that answered. "
            + snapshot.unread().values().stream()
                .map(reason -> reason + " ")
                .collect(Collectors.joining());
    Obstacles obstacles = new Obstacles();
    if (!begun.ids().stream()
        .flatMap(each -> snapshot.cluster().node(each).stream())
        .allMatch(node -> gone.isDead(node))) {
      obstacles.add(
          HOSTS_MISSING, why + "The managers still count on it, so include it in the play");
    } else if (!gone.accepted().contains(id)) {
      obstacles.add(
          HOSTS_MISSING,
          why
              + "Bring it back. If it is gone for good, accept "
              + id
              + ", which removes its record"
              + (held.isEmpty()
                  ? ""
                  : " and lets "
                      + Words.some("service", held)
                      + " start on other nodes, without the data that was there"));
      obstacles.offer(List.of(id));
    }
    obstacles.refuseIfAny("put back the work to " + begun.summary());

    Map<String, Integer> running = new TreeMap<>(drain.running());
    drain.holds().forEach(hold -> running.put(hold.serviceId(), 0));
    Drain without =
        new Drain(
            drain.nodeId(),
            drain.spec(),
            running,
            drain.holds().stream().map(PlacementHold::withoutHomes).toList(),
            drain.allowsDowntime());
    Step giveUp =
        Step.onManager(
            new NodeStep.ReopenNode(false),
            "Give up the rebuild of " + begun.hostname() + ", and lift what it has held");
    return new PlannedChange(
        begun.with(Optional.of(without), Optional.empty()),
        List.of(giveUp),
        "",
        Optional.of(begun),
        false);
  }
}
