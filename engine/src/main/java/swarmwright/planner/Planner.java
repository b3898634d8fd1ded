package swarmwright.planner;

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
import swarmwright.cluster.NodeState;
import swarmwright.cluster.Observation;
import swarmwright.docker.Node;
import swarmwright.plan.Fingerprint;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Part;
import swarmwright.plan.Plan;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Unfinished;
import swarmwright.protocol.Words;
import swarmwright.safety.Holds;
import swarmwright.safety.SafetyChecks;
import swarmwright.safety.ServerProof;
import swarmwright.safety.Ties;

/**
 * Plans a run. Each network gets a draft; the drafts are judged together, in the state that they
 * all intend; they are put in an order that works; and whatever depends on what they take away gets
 * a verdict. One refusal names every obstacle.
 */
public final class Planner {
  private Planner() {}

  /** {@code journal} is the swarm's unfinished work, if it has any. */
  public static Plan plan(Intent asked, Observation now, Optional<Unfinished> journal) {
    // Unfinished work goes first, so all else is judged with its node back in service.
    Observation restored =
        journal.map(Unfinished::change).orElse(null) instanceof Rebuild begun
                && begun.drain().isPresent()
            ? now.withRestored(begun.currentId(), begun.drain().get().spec())
            : now;
    Observation seen = Ties.in(restored, asked.accepted());
    Obstacles obstacles = new Obstacles();
    Intent intent = Picking.resolve(asked, seen, journal, obstacles);
    obstacles.refuseIfAny("pick the subnets");
    List<Draft> drafts = new ArrayList<>();
    intent
        .networks()
        .forEach(network -> drafts.add(new NetworkDraft(network, intent, seen, journal)));
    // Workers go first and the leader last, so that there is at most one election.
    intent.bridges().stream()
        .sorted(Comparator.comparingInt(bridge -> seniority(bridge.survey().node(), seen)))
        .forEach(bridge -> drafts.add(new BridgeDraft(bridge, intent, seen, journal)));

    Map<String, String> unread = intent.unread().orElse(Map.of());
    if (!unread.isEmpty()
        && drafts.stream().anyMatch(draft -> draft.rank() == Draft.Rank.UNFINISHED)) {
      // A host that is away must not keep ports withdrawn or a node drained. All else waits for it.
      drafts.removeIf(draft -> draft.rank() != Draft.Rank.UNFINISHED);
    } else {
      unread.forEach(
          (host, why) -> obstacles.add(HOSTS_MISSING, host + " cannot be checked. " + why));
    }
    Obstacles ofDrafts = check(drafts, seen);
    checkJournal(journal, drafts, !ofDrafts.isEmpty(), seen, obstacles);
    obstacles.addAll("", ofDrafts);
    Set<String> names = new HashSet<>();
    intent
        .networks()
        .forEach(
            each ->
                obstacles.addIf(
                    !names.add(
                        each.network().name()
                            + each.home().map(home -> " " + home.host()).orElse("")),
                    CONFLICTING_ENTRIES,
                    "Network " + each.network().name() + " is listed twice. Keep one entry"));
    List<Part> parts =
        ordered(intent.isOfWholeSwarm() ? MergedDraft.merge(drafts, seen) : drafts, obstacles);
    if (intent.isOfWholeSwarm()) {
      parts.forEach(part -> warnOfServices(part, seen, intent, obstacles));
    }
    Function<Part, NodeState> homes = part -> intent.homeOf(part, seen);
    SafetyChecks.check(
        parts,
        seen,
        homes,
        intent.ranges().reservedPool(),
        intent.accepted(),
        intent.patience(),
        obstacles);
    obstacles.refuseIfAny(drafts.size() == 1 ? drafts.get(0).summary() : "converge the networks");

    boolean resumes = parts.stream().anyMatch(part -> part.resumes().isPresent());
    List<Part> all =
        new ArrayList<>(
            ServerProof.around(
                Ties.record(parts, seen, intent.accepted()),
                seen,
                homes,
                intent.accepted(),
                intent.ranges().reserved()));
    // Last, since a hold that still stands serves this run's own restarts too.
    seen.cluster()
        .filter(unused -> journal.isEmpty())
        .flatMap(cluster -> Holds.lifting(cluster, obstacles))
        .ifPresent(all::add);
    return new Plan(
        seen.cluster()
            .filter(unused -> !resumes)
            .map(cluster -> Fingerprint.of(cluster, parts.stream().map(Part::change).toList()))
            .orElse(Fingerprint.NONE),
        all,
        obstacles.warnings(),
        obstacles.verdicts());
  }

  /**
   * Once for all the networks that are replaced together, since their services restart together.
   */
  private static void warnOfServices(
      Part part, Observation seen, Intent intent, Obstacles obstacles) {
    if (part.resumes().isEmpty()
        && part.change() instanceof NetworkChange change
        && change.isReliedOn()
        && !change.doomedIds().isEmpty()) {
      Obstacles found = new Obstacles();
      ServiceGuards.check(change, seen.cluster().orElseThrow(), intent.patience(), found);
      found.warnings().forEach(obstacles::warn);
    }
  }

  private static int seniority(NodeState node, Observation seen) {
    return seen.cluster()
            .flatMap(cluster -> cluster.node(node.id()))
            .filter(Node::isLeader)
            .isPresent()
        ? 2
        : node.manager() ? 1 : 0;
  }

  private static Obstacles check(List<Draft> drafts, Observation seen) {
    Ensemble all = new Ensemble(drafts, seen);
    Obstacles obstacles = new Obstacles();
    drafts.forEach(
        draft ->
            obstacles.addAll(
                drafts.size() == 1 ? "" : "To " + draft.summary() + ": ", draft.check(all)));
    return obstacles;
  }

  /** Other work comes first among the obstacles, since it may be the cause of the rest. */
  private static void checkJournal(
      Optional<Unfinished> journal,
      List<Draft> drafts,
      boolean isBlocked,
      Observation seen,
      Obstacles obstacles) {
    List<Part> parts = drafts.stream().flatMap(draft -> draft.part().stream()).toList();
    journal
        .filter(
            found ->
                parts.stream()
                    .noneMatch(part -> part.resumes().equals(Optional.of(found.change()))))
        .ifPresent(
            other -> {
              obstacles.warn(other.advice());
              obstacles.addIf(
                  parts.stream().anyMatch(part -> part.change().takesLock())
                      || (isBlocked && seen.cluster().isPresent()),
                  OTHER_WORK_UNFINISHED,
                  other.advice());
            });
  }

  private static List<Part> ordered(List<Draft> drafts, Obstacles obstacles) {
    List<Draft> waiting =
        new ArrayList<>(
            drafts.stream()
                .filter(draft -> draft.part().isPresent())
                .sorted(Comparator.comparing(Draft::rank))
                .toList());
    List<Part> parts = new ArrayList<>();
    while (!waiting.isEmpty()) {
      Optional<Draft> ready =
          waiting.stream()
              .filter(draft -> waiting.stream().noneMatch(other -> needs(draft, other)))
              .findFirst();
      if (ready.isEmpty()) {
        obstacles.add(
            CONFLICTING_ENTRIES,
            "There is no order in which to "
                + Words.list(waiting.stream().map(Draft::summary).toList())
                + ": each needs what another still holds. Move one to a free subnet first");
        break;
      }
      parts.add(ready.get().part().orElseThrow());
      waiting.remove(ready.get());
    }
    return parts;
  }

  private static boolean needs(Draft draft, Draft other) {
    boolean isIngress =
        draft.part().orElseThrow().change() instanceof NetworkChange change && change.hasIngress();
    return !draft.equals(other)
        && draft.rank() != Draft.Rank.UNFINISHED
        && (other.rank() == Draft.Rank.UNFINISHED
            || (isIngress && other.rank() == Draft.Rank.REPAIR)
            || draft.moves().stream()
                .anyMatch(move -> other.moves().stream().anyMatch(move::needs)));
  }
}
