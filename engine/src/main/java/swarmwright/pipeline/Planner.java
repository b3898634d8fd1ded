package swarmwright.pipeline;

import static swarmwright.protocol.ErrorCode.CONFLICTING_ENTRIES;
import static swarmwright.protocol.ErrorCode.HOSTS_MISSING;
import static swarmwright.protocol.ErrorCode.OTHER_WORK_UNFINISHED;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import swarmwright.docker.Node;
import swarmwright.gwbridge.BridgeIntent;
import swarmwright.gwbridge.BridgePlanner;
import swarmwright.gwbridge.Rebuild;
import swarmwright.network.IntendedState;
import swarmwright.network.MergedProposal;
import swarmwright.network.NetworkIntent;
import swarmwright.network.NetworkPlanner;
import swarmwright.network.Proposal;
import swarmwright.network.ServiceGuards;
import swarmwright.plan.Change;
import swarmwright.plan.Fingerprint;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Unfinished;
import swarmwright.protocol.Words;
import swarmwright.safety.NodeAffinities;
import swarmwright.safety.SafetyChecks;
import swarmwright.safety.ServerProof;
import swarmwright.services.HoldPlanner;
import swarmwright.services.NetworkChange;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.Observation;

/**
 * Plans a run.
 *
 * <ol>
 *   <li>Each network that must move gets a subnet, and then a proposal.
 *   <li>The proposals are checked together, against the state that they all intend.
 *   <li>They are put in an order that works.
 *   <li>Whatever depends on what they take away gets a verdict.
 * </ol>
 *
 * <p>One refusal names every obstacle.
 */
public final class Planner {
  private Planner() {}

  /** {@code journal} is the swarm's unfinished work, if it has any. */
  public static Plan plan(Intent asked, Observation now, Optional<Unfinished> journal) {
    // Unfinished work goes first, so everything else is checked as if its node were back in
    // service.
    Observation restored = now;
    for (Change change : journal.map(Unfinished::changes).orElse(List.of())) {
      if (change instanceof Rebuild begun && begun.drain().isPresent()) {
        restored = restored.withRestored(begun.currentId(), begun.drain().get().spec());
      }
    }
    Observation seen = NodeAffinities.in(restored, asked.accepted());
    Obstacles obstacles = new Obstacles();
    Intent intent = SubnetPlanner.resolve(asked, seen, journal, obstacles);
    obstacles.refuseIfAny("pick the subnets");
    List<Proposal> proposals = new ArrayList<>();
    intent
        .networks()
        .forEach(
            network ->
                proposals.add(
                    new NetworkPlanner(network, intent.scope(), seen, journal).propose()));
    // Workers go first and the leader last, so that there is at most one election.
    intent.bridges().stream()
        .sorted(Comparator.comparingInt(bridge -> seniority(bridge.survey().node(), seen)))
        .forEach(bridge -> proposals.add(bridgePlanner(bridge, intent, seen, journal).propose()));

    Map<String, String> unread = intent.unread().orElse(Map.of());
    if (!unread.isEmpty()
        && proposals.stream().anyMatch(proposal -> proposal.rank() == Proposal.Rank.UNFINISHED)) {
      // A host that cannot be reached must not keep ports withdrawn or a node drained. New work
      // waits for that host.
      proposals.removeIf(proposal -> proposal.rank() != Proposal.Rank.UNFINISHED);
    } else {
      unread.forEach(
          (host, why) -> obstacles.add(HOSTS_MISSING, host + " cannot be checked. " + why));
    }
    Obstacles ofProposals = check(proposals, seen);
    checkJournal(journal, proposals, !ofProposals.isEmpty(), seen, obstacles);
    obstacles.addAll("", ofProposals);
    Set<List<String>> listed = new HashSet<>();
    for (NetworkIntent each : intent.networks()) {
      String name = each.network().name();
      boolean isFirst =
          listed.add(List.of(name, each.home().map(NetworkIntent.Home::host).orElse("")));
      obstacles.addIf(
          !isFirst, CONFLICTING_ENTRIES, "Network " + name + " is listed twice. Keep one entry");
    }
    List<PlannedChange> changes =
        ordered(
            intent.scope().isOfWholeSwarm() ? MergedProposal.merge(proposals, seen) : proposals,
            obstacles);
    if (intent.scope().isOfWholeSwarm()) {
      changes.forEach(planned -> warnOfServices(planned, seen, intent, obstacles));
    }
    Function<PlannedChange, NodeState> homes = planned -> intent.homeOf(planned, seen);
    SafetyChecks.check(
        changes,
        seen,
        homes,
        intent.ranges().reservedPool(),
        intent.accepted(),
        intent.patience(),
        obstacles);
    obstacles.refuseIfAny(
        proposals.size() == 1 ? proposals.get(0).summary() : "converge the networks");

    boolean resumes = changes.stream().anyMatch(planned -> planned.resumes().isPresent());
    List<PlannedChange> all =
        new ArrayList<>(
            ServerProof.around(
                NodeAffinities.record(changes, seen, intent.accepted()),
                seen,
                homes,
                intent.accepted(),
                intent.ranges().reserved()));
    // Old holds are lifted last, because they also protect this run's own restarts.
    seen.cluster()
        .filter(unused -> journal.isEmpty())
        .flatMap(cluster -> HoldPlanner.lifting(cluster, obstacles))
        .ifPresent(all::add);
    return new Plan(
        seen.cluster()
            .filter(unused -> !resumes)
            .map(
                cluster ->
                    Fingerprint.of(cluster, changes.stream().map(PlannedChange::change).toList()))
            .orElse(Fingerprint.NONE),
        all,
        obstacles.warnings(),
        obstacles.verdicts());
  }

  /**
   * Warns once for all the networks that are replaced together, since their services restart
   * together.
   */
  private static void warnOfServices(
      PlannedChange planned, Observation seen, Intent intent, Obstacles obstacles) {
    if (planned.resumes().isEmpty()
        && planned.change() instanceof NetworkChange change
        && change.isReliedOn()
        && !change.oldIds().isEmpty()) {
      Obstacles found = new Obstacles();
      ServiceGuards.check(change, seen.cluster().orElseThrow(), intent.patience(), found);
      found.warnings().forEach(obstacles::warn);
    }
  }

  /** A journal may hold the rebuilds of a whole batch, and each node's planner is shown its own. */
  static BridgePlanner bridgePlanner(
      BridgeIntent bridge, Intent intent, Observation seen, Optional<Unfinished> journal) {
    return new BridgePlanner(
        bridge, intent.scope(), seen, journal.map(work -> work.about(bridge.survey().node().id())));
  }

  private static int seniority(NodeState node, Observation seen) {
    return seen.cluster()
            .flatMap(cluster -> cluster.node(node.id()))
            .filter(Node::isLeader)
            .isPresent()
        ? 2
        : node.manager() ? 1 : 0;
  }

  private static Obstacles check(List<Proposal> proposals, Observation seen) {
    IntendedState all = new IntendedState(proposals, seen);
    Obstacles obstacles = new Obstacles();
    proposals.forEach(
        proposal ->
            obstacles.addAll(
                proposals.size() == 1 ? "" : "To " + proposal.summary() + ": ",
                proposal.check(all)));
    return obstacles;
  }

  /**
   * Adds the obstacle for other unfinished work. It is listed first, since it may be the cause of
   * the others.
   */
  private static void checkJournal(
      Optional<Unfinished> journal,
      List<Proposal> proposals,
      boolean isBlocked,
      Observation seen,
      Obstacles obstacles) {
    List<PlannedChange> changes =
        proposals.stream().flatMap(proposal -> proposal.planned().stream()).toList();
    List<Change> begun = journal.map(Unfinished::changes).orElse(List.of());
    if (changes.stream()
        .flatMap(planned -> planned.resumes().stream())
        .toList()
        .containsAll(begun)) {
      return;
    }
    boolean needsLock =
        changes.stream()
            .anyMatch(
                planned ->
                    planned.change().takesLock()
                        && planned.resumes().filter(begun::contains).isEmpty());
    obstacles.warn(journal.get().advice());
    obstacles.addIf(
        needsLock || (isBlocked && seen.cluster().isPresent()),
        OTHER_WORK_UNFINISHED,
        journal.get().advice());
  }

  private static List<PlannedChange> ordered(List<Proposal> proposals, Obstacles obstacles) {
    List<Proposal> waiting =
        new ArrayList<>(
            proposals.stream()
                .filter(proposal -> proposal.planned().isPresent())
                .sorted(Comparator.comparing(Proposal::rank))
                .toList());
    List<PlannedChange> changes = new ArrayList<>();
    while (!waiting.isEmpty()) {
      Optional<Proposal> ready =
          waiting.stream()
              .filter(proposal -> waiting.stream().noneMatch(other -> needs(proposal, other)))
              .findFirst();
      if (ready.isEmpty()) {
        obstacles.add(
            CONFLICTING_ENTRIES,
            "There is no order in which to "
                + Words.list(waiting.stream().map(Proposal::summary).toList())
                + ": each needs what another still holds. Move one to a free subnet first");
        break;
      }
      changes.add(ready.get().planned().orElseThrow());
      waiting.remove(ready.get());
    }
    return changes;
  }

  private static boolean needs(Proposal proposal, Proposal other) {
    boolean isIngress =
        proposal.planned().orElseThrow().change() instanceof NetworkChange change
            && change.hasIngress();
    return !proposal.equals(other)
        && proposal.rank() != Proposal.Rank.UNFINISHED
        && (other.rank() == Proposal.Rank.UNFINISHED
            || (isIngress && other.rank() == Proposal.Rank.REPAIR)
            || proposal.moves().stream()
                .anyMatch(move -> other.moves().stream().anyMatch(move::needs)));
  }
}
