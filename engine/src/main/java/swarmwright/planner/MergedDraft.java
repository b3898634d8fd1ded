package swarmwright.planner;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import swarmwright.cluster.ClusterState;
import swarmwright.cluster.Observation;
import swarmwright.plan.Detour;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.NetworkRef;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Part;
import swarmwright.plan.Replacement;

/**
 * The networks that the swarm relies on, replaced in one change, so that no service restarts for
 * each.
 */
record MergedDraft(List<Draft> members, Part whole) implements Draft {
  /** Merges the drafts that have one strategy, or that go on with one journal. */
  static List<Draft> merge(List<Draft> drafts, Observation seen) {
    List<Draft> merged = new ArrayList<>();
    Map<String, List<Draft>> groups = new TreeMap<>();
    for (Draft draft : drafts) {
      Optional<Part> part = draft.part();
      if (part.map(Part::change).orElse(null) instanceof NetworkChange change
          && change.isReliedOn()
          && (change.first().recreates() || draft.rank() == Rank.UNFINISHED)) {
        groups
            .computeIfAbsent(
                draft.rank() == Rank.UNFINISHED ? "" : change.strategy().name(),
                unused -> new ArrayList<>())
            .add(draft);
      } else {
        merged.add(draft);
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

  private static Draft of(List<Draft> members, ClusterState cluster) {
    List<Replacement> networks = new ArrayList<>();
    members.forEach(
        draft -> networks.add(((NetworkChange) draft.part().orElseThrow().change()).first()));
    networks.sort(
        Comparator.comparing((Replacement one) -> !one.network().isIngress())
            .thenComparing(one -> one.network().name()));
    Part first = members.get(0).part().orElseThrow();
    boolean resumes = first.resumes().isPresent();
    NetworkChange change = ((NetworkChange) first.change()).with(networks);
    if (!resumes) {
      change = ServiceGuards.save(change, cluster);
      Optional<Detour> detour =
          members.stream()
              .flatMap(
                  draft -> ((NetworkChange) draft.part().orElseThrow().change()).detour().stream())
              .findFirst();
      change = DetourLayout.review(detour.map(change::withDetour).orElse(change), cluster);
    }
    Predicate<NetworkRef> exists =
        network -> cluster.networks().stream().anyMatch(each -> network.is(each.spec()));
    return new MergedDraft(members, first.with(change, NetworkSteps.of(change, exists, resumes)));
  }

  @Override
  public String summary() {
    return whole.change().summary();
  }

  @Override
  public Optional<Part> part() {
    return Optional.of(whole);
  }

  @Override
  public List<Move> moves() {
    return members.stream().flatMap(draft -> draft.moves().stream()).toList();
  }

  @Override
  public Rank rank() {
    return members.stream().map(Draft::rank).min(Comparator.naturalOrder()).orElseThrow();
  }

  @Override
  public Obstacles check(Ensemble all) {
    Obstacles obstacles = new Obstacles();
    members.forEach(draft -> obstacles.addAll("", draft.check(all)));
    return obstacles;
  }
}
