package swarmwright.gwbridge;

import static swarmwright.protocol.ErrorCode.FOREIGN_NODE;
import static swarmwright.protocol.ErrorCode.INVALID_SETTING;
import static swarmwright.protocol.ErrorCode.MANAGER_NEEDED;
import static swarmwright.protocol.ErrorCode.STANDALONE_CONTAINERS;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import swarmwright.address.Claim;
import swarmwright.address.Demand;
import swarmwright.detour.DetourGuards;
import swarmwright.detour.DetourProcedure;
import swarmwright.docker.Availability;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Node;
import swarmwright.docker.Swarm;
import swarmwright.docker.SwarmState;
import swarmwright.gwbridge.BridgeStep.VerifyBridge;
import swarmwright.network.AddressGuards;
import swarmwright.network.AddressMove;
import swarmwright.network.DesiredSettings;
import swarmwright.network.IntendedState;
import swarmwright.network.NodeGuards;
import swarmwright.network.Proposal;
import swarmwright.nodes.DrainGuards;
import swarmwright.plan.Change;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Obstacles;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.RunScope;
import swarmwright.plan.Step;
import swarmwright.plan.Unfinished;
import swarmwright.protocol.Words;
import swarmwright.services.Drain;
import swarmwright.swarm.Diagnosis;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.Observation;
import swarmwright.swarm.Quorum;

/** Decides what a request means for one node's gateway bridge. */
public final class BridgePlanner implements Proposal {
  private final BridgeIntent asked;
  private final RunScope run;
  private final Observation seen;
  private final Diagnosis diagnosis;
  private final Obstacles obstacles = new Obstacles();
  private final boolean swarmIsMidway;
  private final Optional<Rebuild> inSwarm;
  private final Optional<Rebuild> unfinished;
  private final Optional<Rebuild> change;
  private final Optional<PlannedChange> part;
  private final List<AddressMove> moves;
  private final Rank rank;

  public BridgePlanner(
      BridgeIntent asked, RunScope run, Observation seen, Optional<Unfinished> journal) {
    this.asked = asked;
    this.run = run;
    this.seen = seen;
    diagnosis = new Diagnosis(asked.survey().node(), asked.ingressId());
    swarmIsMidway = journal.isPresent();
    Optional<Rebuild> onNode = asked.journal().map(found -> (Rebuild) found.change());
    inSwarm =
        journal
            .map(Unfinished::change)
            .filter(Rebuild.class::isInstance)
            .map(Rebuild.class::cast)
            .filter(
                begun ->
                    begun.currentId().equals(node().id())
                        || hasRejoined(begun)
                        || onNode.filter(own -> own.firstId().equals(begun.firstId())).isPresent());
    unfinished =
        inSwarm
            .map(
                begun ->
                    begun.with(
                        begun.drain(), begun.bridge().or(() -> onNode.flatMap(Rebuild::bridge))))
            .or(
                () ->
                    onNode
                        .filter(own -> !isVoid(own))
                        .map(own -> own.with(Optional.empty(), own.bridge())));
    unfinished
        .flatMap(unused -> asked.journal().or(() -> journal))
        .ifPresent(
            found ->
                obstacles.warn(
                    found.account()
                        + " The node may be drained. This request takes that work over."));
    change =
        unfinished.map(this::resumed).or(this::fresh).map(this::drained).map(this::keepingPorts);
    moves = change.map(this::movesOf).orElse(List.of());
    part = change.map(this::partOf).or(() -> onNode.map(this::dropping));
    rank = ranked();
  }

  /** The bridge as it is, or as unfinished work will leave it. */
  public Optional<NetworkSpec> basis() {
    return unfinished
        .flatMap(Rebuild::replaces)
        .map(NetworkTransition::to)
        .orElse(diagnosis.bridge());
  }

  public Demand demand() {
    return Demand.ofGwbridge(
        (int) diagnosis.endpoints().stream().filter(each -> !each.isIngressSandbox()).count());
  }

  private NodeState node() {
    return diagnosis.node();
  }

  /**
   * A node that has joined again has a new ID, and its old record has the same name and address.
   */
  private boolean hasRejoined(Rebuild begun) {
    return begun.method() == Rebuild.Method.REJOIN
        && begun.hostname().equals(node().hostname())
        && seen.cluster()
            .flatMap(
                cluster ->
                    cluster
                        .node(begun.currentId())
                        .flatMap(
                            old ->
                                cluster
                                    .node(node().id())
                                    .filter(own -> own.address().equals(old.address()))))
            .isPresent();
  }

  /**
   * A node's journal is void if the swarm has none for it and the node is as it was: the change was
   * put back.
   */
  private boolean isVoid(Rebuild begun) {
    return seen.cluster().isPresent()
        && begun.isDisruptive()
        && isUntouched(begun)
        && asked.survey().containers().stream()
            .map(BridgeSurvey.Standalone::id)
            .toList()
            .containsAll(begun.bridge().orElseThrow().containers().keySet());
  }

  private boolean isUntouched(Rebuild begun) {
    return node().id().equals(begun.firstId())
        && diagnosis.serves()
        && begun.daemon().map(this::isUnwritten).orElse(true)
        && begun
            .replaces()
            .filter(transition -> transition.removes() || begun.daemon().isEmpty())
            .map(
                transition ->
                    node()
                        .gwbridge()
                        .filter(bridge -> bridge.id().equals(transition.oldId()))
                        .isPresent())
            .orElse(true);
  }

  private boolean isUnwritten(DaemonEdit edit) {
    return !edit.isLoadedBy(node())
        && asked
            .daemon()
            .filter(daemon -> daemon.survey().file().equals(edit.before()))
            .isPresent();
  }

  private PlannedChange dropping(Rebuild begun) {
    Optional<NetworkSpec> bridge = diagnosis.bridge();
    Rebuild nothing =
        begun.with(
            Optional.empty(),
            Optional.of(half(false, new NetworkTransition("", bridge, bridge), begun.method())));
    return new PlannedChange(
        nothing,
        List.of(
            Step.onNode(
                new VerifyBridge(),
                "Drop the journal of a rebuild of " + node().hostname() + " that was put back")),
        asked.host(),
        Optional.of(begun),
        false);
  }

  private Optional<Rebuild> fresh() {
    NetworkSpec wanted = target(asked.desired().target(diagnosis.bridge(), obstacles));
    if (asked.desired() instanceof DesiredSettings desired) {
      desired.options().remove().stream()
          .filter(
              key ->
                  Diagnosis.DEFAULT.options().containsKey(key)
                      && !desired.options().set().containsKey(key)
                      && diagnosis
                          .bridge()
                          .filter(
                              bridge ->
                                  Objects.equals(
                                      bridge.options().get(key), wanted.options().get(key)))
                          .isPresent())
          .forEach(
              key ->
                  obstacles.add(
                      INVALID_SETTING,
                      "The bridge always has the option "
                          + key
                          + ". Take it out of remove_driver_options"));
    }
    Set<Diagnosis.Reason> reasons =
        diagnosis.reasons(
            wanted, asked.desired().isMetBy(diagnosis.bridge()), asked.rules().force());
    Optional<DaemonEdit> edit = DaemonGuards.edit(asked);
    if (reasons.isEmpty() && edit.isEmpty()) {
      return Optional.empty();
    }
    boolean replaces = !diagnosis.faults().containsAll(reasons);
    Optional<NetworkSpec> old = diagnosis.bridge().map(NetworkSpec::definition);
    NetworkTransition transition =
        replaces
            ? new NetworkTransition(
                node().gwbridge().map(NetworkCopy::id).orElse(""), old, Optional.of(wanted))
            : new NetworkTransition(
                "", old, old.or(() -> Optional.of(wanted).filter(unused -> !reasons.isEmpty())));
    Rebuild.Method method = asked.rules().method();
    edit = DaemonGuards.following(edit, asked, transition, Optional.empty());
    return Optional.of(
        new Rebuild(
            method,
            List.of(node().id()),
            node().hostname(),
            Optional.empty(),
            Optional.of(half(isInUse() || edit.isPresent(), transition, method).with(edit))));
  }

  /**
   * Unfinished work of the swarm's comes first, and may bring the ingress network or tasks to the
   * node.
   */
  private boolean isInUse() {
    return !diagnosis.faults().isEmpty()
        || !diagnosis.endpoints().isEmpty()
        || (swarmIsMidway && node().state() == SwarmState.ACTIVE);
  }

  private Rebuild resumed(Rebuild begun) {
    // Without the node's half, as when that was on another machine, the node must still not stay
    // drained.
    Optional<NetworkSpec> present = diagnosis.bridge().map(NetworkSpec::definition);
    Rebuild.Bridge bridge =
        begun
            .bridge()
            .orElseGet(
                () ->
                    half(
                        true,
                        new NetworkTransition(
                            "", present, present.or(() -> Optional.of(Diagnosis.DEFAULT))),
                        begun.method()));
    Optional<NetworkSpec> aim = asked.desired().aimOf(bridge.transition(), obstacles);
    NetworkTransition transition =
        bridge
            .transition()
            .aimedAt(
                aim.equals(bridge.transition().from()) && aim.isPresent()
                    ? aim
                    : Optional.of(target(aim)),
                node().gwbridge());
    Optional<DaemonEdit> edit =
        DaemonGuards.following(
            DaemonGuards.resumed(bridge.daemon(), asked), asked, transition, Optional.of(bridge));
    if (!bridge.disruptive()
        && (edit.isPresent() || (isInUse() && !transition.isMetBy(node().gwbridge())))) {
      bridge = half(true, transition, begun.method());
    }
    bridge = bridge.with(transition, bridge.containers()).with(edit);
    Map<String, String> containers = new TreeMap<>(bridge.containers());
    if (bridge.disruptive() && asked.rules().restartsContainers() && !bridge.isDoneOn(diagnosis)) {
      containers.putAll(BridgeGuards.inTheWay(asked.survey().containers(), begun.method()));
      bridge = bridge.withPolicies(policies(true, begun.method()));
    }
    return begun
        .with(begun.drain(), Optional.of(bridge.with(transition, containers)))
        .seenAs(node().id());
  }

  private NetworkSpec target(Optional<NetworkSpec> wanted) {
    obstacles.addIf(
        wanted.isEmpty(),
        INVALID_SETTING,
        Network.GWBRIDGE + " is not removed while a swarm needs it");
    return Diagnosis.withDockersOwn(wanted.orElse(Diagnosis.DEFAULT));
  }

  private Rebuild.Bridge half(
      boolean disruptive, NetworkTransition transition, Rebuild.Method method) {
    Map<String, String> managers = new TreeMap<>(asked.survey().info().managers());
    managers.remove(node().id());
    return new Rebuild.Bridge(
            disruptive,
            transition,
            disruptive && asked.rules().restartsContainers()
                ? BridgeGuards.inTheWay(asked.survey().containers(), method)
                : Map.of(),
            disruptive && method == Rebuild.Method.REJOIN
                ? BridgeGuards.joinAddresses(asked)
                : new Swarm.Addresses("", "", ""),
            List.copyOf(managers.values()),
            Optional.empty(),
            Optional.empty())
        .withPolicies(policies(disruptive, method));
  }

  private Map<String, String> policies(boolean disruptive, Rebuild.Method method) {
    return disruptive && method == Rebuild.Method.RESTART
        ? asked.survey().restartPolicies()
        : Map.of();
  }

  private boolean disrupts(Rebuild rebuild) {
    return rebuild.isDisruptive() && !rebuild.bridge().orElseThrow().isDoneOn(diagnosis);
  }

  /**
   * With the cluster's half, unless it needs none. What stands in its way is found by {@link
   * #check}.
   */
  private Rebuild drained(Rebuild rebuild) {
    return rebuild.with(drain(rebuild, new Obstacles()).or(rebuild::drain), rebuild.bridge());
  }

  private Rebuild keepingPorts(Rebuild rebuild) {
    return asked.rules().keepsPorts() && inSwarm.isEmpty() && rebuild.drain().isPresent()
        ? DetourGuards.keepPorts(rebuild, seen.cluster().orElseThrow(), obstacles)
            .map(rebuild::keeping)
            .orElse(rebuild)
        : rebuild;
  }

  private Optional<Drain> drain(Rebuild rebuild, Obstacles found) {
    DrainGuards.Rules rules =
        new DrainGuards.Rules(
            rebuild.leavesSwarm(), asked.rules().allowsDowntime(), run.patience());
    return seen.cluster()
        .filter(unused -> disrupts(rebuild))
        .flatMap(
            cluster ->
                inSwarm
                    .flatMap(Rebuild::drain)
                    .map(
                        begun ->
                            DrainGuards.resumed(begun, cluster, rebuild.currentId(), rules, found))
                    .or(
                        () ->
                            cluster
                                .node(rebuild.currentId())
                                .map(
                                    record ->
                                        DrainGuards.forRebuild(cluster, record, rules, found))));
  }

  private PlannedChange partOf(Rebuild rebuild) {
    List<Step> steps = new ArrayList<>();
    if (rebuild.drain().isPresent() && disrupts(rebuild)) {
      if (unfinished
          .filter(begun -> begun.redirect().isPresent() && !isUntouched(begun))
          .isEmpty()) {
        steps.addAll(DetourProcedure.build(rebuild));
      }
      steps.addAll(RebuildProcedure.takeOut(rebuild, seen.cluster().orElseThrow()));
    }
    steps.addAll(RebuildProcedure.onNode(rebuild, diagnosis, asked.survey().containers()));
    steps.addAll(RebuildProcedure.putBack(rebuild));
    return new PlannedChange(
        rebuild,
        steps,
        asked.host(),
        inSwarm.or(() -> unfinished).map(Change.class::cast),
        unfinished.filter(begun -> !isUntouched(begun)).isPresent());
  }

  @Override
  public String summary() {
    return "rebuild " + Network.GWBRIDGE + " on " + node().hostname();
  }

  @Override
  public Optional<PlannedChange> part() {
    return part;
  }

  @Override
  public List<AddressMove> moves() {
    return moves;
  }

  private List<AddressMove> movesOf(Rebuild rebuild) {
    List<AddressMove> all = new ArrayList<>();
    all.add(AddressMove.of(rebuild.replaces().orElseThrow(), diagnosis.bridge(), node()));
    rebuild
        .daemon()
        .flatMap(DaemonEdit::transition)
        .ifPresent(transition -> all.add(AddressMove.of(transition, transition.from(), node())));
    return all;
  }

  @Override
  public Rank rank() {
    return rank;
  }

  private Rank ranked() {
    // Only work that holds the swarm's lock has to be first.
    if (inSwarm.isPresent()) {
      return Rank.UNFINISHED;
    }
    if (change.filter(Rebuild::isDisruptive).isEmpty()) {
      return Rank.IDLE_BRIDGE;
    }
    // A node that has no bridge may be unable to make one for a new ingress network.
    return unfinished.isPresent() || !diagnosis.faults().isEmpty() || diagnosis.bridge().isEmpty()
        ? Rank.REPAIR
        : Rank.BRIDGE;
  }

  @Override
  public Set<String> cures() {
    return change
        .filter(unused -> rank() == Rank.UNFINISHED || rank() == Rank.REPAIR)
        .map(rebuild -> Set.copyOf(List.of(rebuild.firstId(), node().id())))
        .orElse(Set.of());
  }

  @Override
  public Obstacles check(IntendedState all) {
    Obstacles found = new Obstacles();
    boolean lacksCluster =
        seen.cluster().isEmpty()
            && (seen.info().isManager() || !seen.info().hostname().equals(node().hostname()));
    if (lacksCluster) {
      NodeGuards.explainNoCluster(seen, found);
    }
    found.addAll("", obstacles);
    List<Claim> reserved = AddressGuards.reserved(asked.rules().reserved(), found);
    change.ifPresent(
        rebuild -> {
          NetworkTransition transition = rebuild.replaces().orElseThrow();
          rebuild
              .daemon()
              .ifPresent(
                  edit ->
                      asked
                          .daemon()
                          .ifPresent(
                              daemon ->
                                  DaemonGuards.check(
                                      edit, daemon.survey(), rebuild.method(), found)));
          rebuild.daemon().ifPresent(edit -> DaemonSubnets.warnOfLessRoom(edit, found));
          if (transition.to().isPresent()
              && unfinished
                  .flatMap(Rebuild::replaces)
                  .filter(
                      begun ->
                          transition.to().equals(begun.to())
                              || transition.to().equals(begun.from()))
                  .isEmpty()) {
            AddressGuards.checkSettings(transition, found);
            BridgeGuards.checkDefinition(transition, found);
            moves.forEach(move -> AddressGuards.checkOverlap(move, all.space(), reserved, found));
            AddressGuards.checkRoom(transition.to().orElseThrow(), demand(), found);
          }
          if (disrupts(rebuild)) {
            BridgeGuards.checkNode(
                rebuild, asked.survey(), diagnosis, unfinished.isPresent(), found);
          }
          if (unfinished.isEmpty()) {
            DetourGuards.checkFirewalls(rebuild.redirect(), List.of(node()), found);
          }
          if (!lacksCluster && rebuild.isDisruptive()) {
            checkCluster(rebuild, found);
          }
        });
    return found;
  }

  private void checkCluster(Rebuild rebuild, Obstacles found) {
    if (seen.cluster().isEmpty()) {
      found.add(
          MANAGER_NEEDED,
          "It must be drained first, and is no manager. Set manager_host, or use the role"
              + " swarm_network");
      return;
    }
    if (!disrupts(rebuild)) {
      return;
    }
    List<Node> nodes = seen.cluster().get().nodes();
    boolean rejoins = rebuild.method() == Rebuild.Method.REJOIN;
    found.addIf(
        rejoins
            && Set.of(node().id()).containsAll(run.managers())
            && Quorum.of(nodes).managers().size() > 1,
        MANAGER_NEEDED,
        "A manager cannot see its own rejoin through. Set manager_host to another manager, or have"
            + " one in the play");
    if (drain(rebuild, found).isEmpty() && unfinished.isEmpty()) {
      found.add(
          FOREIGN_NODE, "The swarm of " + seen.info().hostname() + " has no node " + node().id());
    }
    List<String> onOverlays =
        asked.survey().containers().stream()
            .filter(BridgeSurvey.Standalone::isOnOverlay)
            .map(BridgeSurvey.Standalone::name)
            .toList();
    rebuild
        .drain()
        .map(drain -> drain.spec().availability())
        .filter(availability -> availability != Availability.ACTIVE && !onOverlays.isEmpty())
        .ifPresent(
            availability ->
                found.add(
                    STANDALONE_CONTAINERS,
                    "Its availability is "
                        + availability
                        + ", so "
                        + Words.named("container", onOverlays)
                        + " could not attach to an overlay again. Make it active first"));
  }
}
