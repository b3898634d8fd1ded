package swarmwright.network;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import swarmwright.detour.DetourLayout;
import swarmwright.plan.Obstacles;
import swarmwright.plan.PlannedChange;
import swarmwright.services.Detour;
import swarmwright.services.NetworkChange;
import swarmwright.services.Replacement;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.NetworkRef;
import swarmwright.swarm.Observation;

/**
 * The networks that the swarm relies on, replaced in one change, so that no service restarts for
 * each.
 */
public record MergedProposal(List<Proposal> members, PlannedChange whole) implements Proposal {
  /** Merges the drafts that have one strategy, or that go on with one journal. */
  public static List<Proposal> merge(List<Proposal> proposals, Observation seen) {
    List<Proposal> merged = new ArrayList<>();
    Map<String, List<Proposal>> groups = new TreeMap<>();
    for (Proposal proposal : proposals) {
      Optional<PlannedChange> part = proposal.part();
      if (part.map(PlannedChange::change).orElse(null) instanceof NetworkChange change
          && change.isReliedOn()
          && (change.first().recreates() || proposal.rank() == Rank.UNFINISHED)) {
        groups
            .computeIfAbsent(
                proposal.rank() == Rank.UNFINISHED ? "" : change.strategy().name(),
                unused -> new ArrayList<>())
            .add(proposal);
      } else {
        merged.add(proposal);
      }
    }
    groups
        .values()
        .forEach(
            group ->
                merged.add(
                    group.size() == 1 ? group.get(0) : of(group, seen.cluster().orElseThrow())));
    return merged;
  }

  private static Proposal of(List<Proposal> members, ClusterState cluster) {
    List<Replacement> networks = new ArrayList<>();
    members.forEach(
        proposal -> networks.add(((NetworkChange) proposal.part().orElseThrow().change()).first()));
    networks.sort(
        Comparator.comparing((Replacement one) -> !one.network().isIngress())
            .thenComparing(one -> one.network().name()));
    PlannedChange first = members.get(0).part().orElseThrow();
    boolean resumes = first.resumes().isPresent();
    NetworkChange change = ((NetworkChange) first.change()).with(networks);
    if (!resumes) {
      change = ServiceGuards.save(change, cluster);
      Optional<Detour> detour =
          members.stream()
              .flatMap(
                  proposal ->
                      ((NetworkChange) proposal.part().orElseThrow().change()).detour().stream())
              .findFirst();
      change = DetourLayout.review(detour.map(change::withDetour).orElse(change), cluster);
    }
    Predicate<NetworkRef> exists =
        network -> cluster.networks().stream().anyMatch(each -> network.is(each.spec()));
    return new MergedProposal(
        members, first.with(change, NetworkProcedure.of(change, exists, resumes)));
  }

  @Override
  public String summary() {
    return whole.change().summary();
  }

  @Override
  public Optional<PlannedChange> part() {
    return Optional.of(whole);
  }

  @Override
  public List<AddressMove> moves() {
    return members.stream().flatMap(proposal -> proposal.moves().stream()).toList();
  }

  @Override
  public Rank rank() {
    return members.stream().map(Proposal::rank).min(Comparator.naturalOrder()).orElseThrow();
  }

  @Override
  public Obstacles check(IntendedState all) {
    Obstacles obstacles = new Obstacles();
    members.forEach(proposal -> obstacles.addAll("", proposal.check(all)));
    return obstacles;
  }
}
