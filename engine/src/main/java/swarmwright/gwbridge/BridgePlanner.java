package swarmwright.gwbridge;

import static swarmwright.protocol.ErrorCode.FOREIGN_NODE;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.address.Demand;
import swarmwright.detour.DetourGuards;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.gwbridge.BridgeStep.VerifyBridge;
import swarmwright.network.AddressMove;
import swarmwright.network.Proposal;
import swarmwright.network.Proposal.Rank;
import swarmwright.nodes.DrainGuards;
import swarmwright.plan.Change;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Obstacles;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.RunScope;
import swarmwright.plan.Step;
import swarmwright.plan.Unfinished;
import swarmwright.services.Drain;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Diagnosis;
import swarmwright.swarm.Observation;

/** Decides what a request means for one node's gateway bridge. */
public final class BridgePlanner {
  private final BridgeIntent intent;
  private final RunScope run;
  private final Observation observed;
  private final RebuildJournals journals;
  private final Diagnosis diagnosis;

  public BridgePlanner(
      BridgeIntent intent, RunScope run, Observation observed, Optional<Unfinished> journal) {
    this.intent = intent;
    this.run = run;
    this.observed = observed;
    journals = new RebuildJournals(intent, observed, journal);
    diagnosis = intent.diagnosis();
  }

  public Proposal propose() {
    Obstacles obstacles = new Obstacles();
    BridgeTarget target = new BridgeTarget(intent, journals.swarmJournal().isPresent(), obstacles);
    Optional<Rebuild> unfinished = journals.unfinished();
    if (unfinished.isPresent()) {
      String account = intent.journal().or(journals::swarmJournal).orElseThrow().account();
      obstacles.warn(account + " The node may be drained. This request takes that work over.");
    }
    Obstacles ofDrain = new Obstacles();
    Optional<Rebuild> change =
        unfinished
            .map(target::resumed)
            .or(target::fresh)
            .map(rebuild -> withDrain(rebuild, ofDrain))
            .map(rebuild -> withRedirect(rebuild, obstacles));
    List<AddressMove> moves = change.map(this::movesOf).orElse(List.of());
    Rank rank = rank(change);
    RebuildGuards guards = new RebuildGuards(intent, run, journals, moves, demand(), ofDrain);
    return new Proposal(
        "rebuild " + Network.GWBRIDGE + " on " + intent.node().hostname(),
        change.map(this::withSteps).or(() -> journals.onNode().map(undone -> drop(undone, target))),
        moves,
        rank,
        change.map(rebuild -> repairedIds(rebuild, rank)).orElse(Set.of()),
        intended -> guards.check(change, intended, obstacles));
  }

  /** The bridge as it is, or as unfinished work will leave it. */
  public Optional<NetworkSpec> basis() {
    return journals
        .unfinished()
        .flatMap(Rebuild::replaces)
        .map(NetworkTransition::to)
        .orElse(diagnosis.bridge());
  }

  public Demand demand() {
    return Demand.ofGwbridge(
        (int) diagnosis.endpoints().stream().filter(each -> !each.isIngressSandbox()).count());
  }

  private Rebuild withDrain(Rebuild rebuild, Obstacles obstacles) {
    if (observed.cluster().isEmpty() || !rebuild.disrupts(diagnosis)) {
      return rebuild;
    }
    ClusterState cluster = observed.cluster().get();
    String id = rebuild.currentId();
    DrainGuards.Rules rules =
        new DrainGuards.Rules(
            rebuild.leavesSwarm(), intent.rules().allowsDowntime(), run.patience());
    Optional<Drain> begun = journals.inSwarm().flatMap(Rebuild::drain);
    Optional<Drain> drain =
        begun.isPresent()
            ? Optional.of(DrainGuards.resumed(begun.get(), cluster, id, rules, obstacles))
            : cluster.node(id).map(node -> DrainGuards.forRebuild(cluster, node, rules, obstacles));
    obstacles.addIf(
        drain.isEmpty() && journals.unfinished().isEmpty(),
        FOREIGN_NODE,
        "The swarm of " + observed.info().hostname() + " has no node " + intent.node().id());
    return rebuild.with(drain.or(rebuild::drain), rebuild.bridge());
  }

  private Rebuild withRedirect(Rebuild rebuild, Obstacles obstacles) {
    if (!intent.rules().keepsPorts()
        || journals.inSwarm().isPresent()
        || rebuild.drain().isEmpty()) {
      return rebuild;
    }
    return DetourGuards.keepPorts(rebuild, observed.cluster().orElseThrow(), obstacles)
        .map(rebuild::keeping)
        .orElse(rebuild);
  }

  private PlannedChange withSteps(Rebuild rebuild) {
    boolean isTakenApart = journals.isTakenApart();
    List<Step> steps =
        RebuildProcedure.of(
            rebuild,
            intent,
            observed.cluster(),
            isTakenApart && journals.unfinished().flatMap(Rebuild::redirect).isPresent());
    Optional<Change> resumes = journals.inSwarm().or(journals::unfinished).map(Change.class::cast);
    return new PlannedChange(rebuild, steps, intent.host(), resumes, isTakenApart);
  }

  /** Removes the journal that an undone rebuild left on the node. */
  private PlannedChange drop(Rebuild undone, BridgeTarget target) {
    String text =
        "Drop the journal of a rebuild of " + intent.node().hostname() + " that was put back";
    List<Step> steps = List.of(Step.onNode(new VerifyBridge(), text));
    return new PlannedChange(
        target.unchanged(undone), steps, intent.host(), Optional.of(undone), false);
  }

  private List<AddressMove> movesOf(Rebuild rebuild) {
    List<AddressMove> moves = new ArrayList<>();
    moves.add(AddressMove.of(rebuild.replaces().orElseThrow(), diagnosis.bridge(), intent.node()));
    Optional<NetworkTransition> docker0 = rebuild.daemon().flatMap(DaemonEdit::transition);
    docker0.ifPresent(move -> moves.add(AddressMove.of(move, move.from(), intent.node())));
    return moves;
  }

  private Rank rank(Optional<Rebuild> change) {
    // Only work that holds the swarm's lock has to be first.
    if (journals.inSwarm().isPresent()) {
      return Rank.UNFINISHED;
    }
    if (change.filter(Rebuild::isDisruptive).isEmpty()) {
      return Rank.IDLE_BRIDGE;
    }
    // A node that has no bridge may be unable to create one for a new ingress network.
    boolean isBroken = !diagnosis.faults().isEmpty() || diagnosis.bridge().isEmpty();
    return isBroken || journals.unfinished().isPresent() ? Rank.REPAIR : Rank.BRIDGE;
  }

  private Set<String> repairedIds(Rebuild rebuild, Rank rank) {
    return rank == Rank.UNFINISHED || rank == Rank.REPAIR
        ? Set.copyOf(List.of(rebuild.firstId(), intent.node().id()))
        : Set.of();
  }
}
