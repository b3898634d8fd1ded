package swarmwright.network;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import swarmwright.detour.DetourLayout;
import swarmwright.network.Proposal.Rank;
import swarmwright.plan.Obstacles;
import swarmwright.plan.PlannedChange;
import swarmwright.services.Detour;
import swarmwright.services.NetworkChange;
import swarmwright.services.Replacement;
import swarmwright.services.Strategy;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.NetworkRef;
import swarmwright.swarm.Observation;

/**
 * Joins the replacements of several swarm networks into one, so that each service restarts once.
 */
public final class MergedProposal {
  private MergedProposal() {}

  /** Merges the proposals that have the same strategy, and those that resume one journal. */
  public static List<Proposal> merge(List<Proposal> proposals, Observation observed) {
    List<Proposal> merged = new ArrayList<>();
    List<Proposal> resumed = new ArrayList<>();
    Map<Strategy, List<Proposal>> fresh = new TreeMap<>(Comparator.comparing(Strategy::name));
    for (Proposal proposal : proposals) {
      Optional<PlannedChange> planned = proposal.planned();
      if (planned.map(PlannedChange::change).orElse(null) instanceof NetworkChange change
          && change.isReliedOn()
          && (change.first().recreates() || proposal.rank() == Rank.UNFINISHED)) {
        List<Proposal> group =
            proposal.rank() == Rank.UNFINISHED
                ? resumed
                : fresh.computeIfAbsent(change.strategy(), unused -> new ArrayList<>());
        group.add(proposal);
      } else {
        merged.add(proposal);
      }
    }
    List<List<Proposal>> groups = new ArrayList<>(fresh.values());
    if (!resumed.isEmpty()) {
      groups.add(0, resumed);
    }
    for (List<Proposal> group : groups) {
      merged.add(group.size() == 1 ? group.get(0) : of(group, observed.cluster().orElseThrow()));
    }
    return merged;
  }

  private static Proposal of(List<Proposal> members, ClusterState cluster) {
    List<NetworkChange> changes =
        members.stream()
            .map(member -> (NetworkChange) member.planned().orElseThrow().change())
            .toList();
    List<Replacement> networks =
        new ArrayList<>(changes.stream().map(NetworkChange::first).toList());
    networks.sort(
        Comparator.comparing((Replacement each) -> !each.network().isIngress())
            .thenComparing(each -> each.network().name()));
    PlannedChange first = members.get(0).planned().orElseThrow();
    boolean resumes = first.resumes().isPresent();
    NetworkChange change = changes.get(0).with(networks);
    if (!resumes) {
      change = ServiceGuards.save(change, cluster);
      Optional<Detour> detour =
          changes.stream().flatMap(each -> each.detour().stream()).findFirst();
      change = DetourLayout.review(detour.map(change::withDetour).orElse(change), cluster);
    }
    Predicate<NetworkRef> exists =
        network -> cluster.networks().stream().anyMatch(each -> network.is(each.spec()));
    return new Proposal(
        change.summary(),
        Optional.of(first.with(change, NetworkProcedure.of(change, exists, resumes))),
        members.stream().flatMap(member -> member.moves().stream()).toList(),
        members.stream().map(Proposal::rank).min(Comparator.naturalOrder()).orElseThrow(),
        Set.of(),
        intended -> check(members, intended));
  }

  private static Obstacles check(List<Proposal> members, IntendedState intended) {
    Obstacles obstacles = new Obstacles();
    members.forEach(member -> obstacles.addAll("", member.check(intended)));
    return obstacles;
  }
}
