package swarmwright.renumber;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Joins the ways back of a job's runs, so that one file undoes the whole job. */
public final class WayBack {
  private WayBack() {}

  /**
   * Whether an earlier run of this swarm set out to move something that is still where it was then,
   * and that this run is to move.
   */
  public static boolean isSameJob(SavedPlan earlier, SavedPlan now) {
    return earlier.steps().isEmpty()
        && earlier.swarm().equals(now.swarm())
        && (now.networks().stream()
                .anyMatch(
                    entry ->
                        sameNetwork(earlier, entry)
                            .filter(old -> subnetsAndMtu(old).equals(subnetsAndMtu(entry)))
                            .isPresent())
            || now.nodes().stream()
                .anyMatch(
                    node ->
                        node.daemonTo().isPresent()
                            && sameNode(earlier, node)
                                .map(SavedPlan.OnNode::daemonTo)
                                .equals(Optional.of(node.daemonTo()))));
  }

  /** It leads from wherever this run leaves the swarm to where the earlier run found it. */
  public static SavedPlan join(SavedPlan earlier, SavedPlan now) {
    List<SavedPlan.Entry> networks = new ArrayList<>(earlier.networks());
    for (SavedPlan.Entry entry : now.networks()) {
      Optional<SavedPlan.Entry> old = sameNetwork(earlier, entry);
      old.ifPresent(networks::remove);
      networks.add(
          new SavedPlan.Entry(
              entry.name(),
              entry.node(),
              entry.from(),
              old.orElse(entry).to(),
              entry.strategy(),
              false));
    }
    List<SavedPlan.OnNode> nodes = new ArrayList<>(earlier.nodes());
    for (SavedPlan.OnNode node : now.nodes()) {
      Optional<SavedPlan.OnNode> old = sameNode(earlier, node);
      old.ifPresent(nodes::remove);
      nodes.add(
          new SavedPlan.OnNode(
              node.node(),
              node.method(),
              node.restartsContainers(),
              node.allowsDowntime(),
              node.keepsPorts(),
              node.daemonFrom().or(() -> old.flatMap(SavedPlan.OnNode::daemonFrom)),
              old.flatMap(SavedPlan.OnNode::daemonTo).or(node::daemonTo)));
    }
    Set<String> accepted = new TreeSet<>(earlier.accept().orElse(Set.of()));
    now.accept().ifPresent(accepted::addAll);
    return new SavedPlan(
            SavedPlan.FORMAT,
            earlier.madeAt(),
            now.members(),
            List.of(),
            networks,
            nodes,
            earlier.held(),
            List.of(),
            PlanSummary.NONE,
            Optional.of(accepted),
            now.swarm(),
            Optional.empty(),
            joinPools(earlier, now),
            Optional.empty(),
            Optional.empty())
        .sealed();
  }

  private static Optional<PoolMove> joinPools(SavedPlan earlier, SavedPlan now) {
    return now.swarmPool()
        .map(move -> new PoolMove(move.from(), earlier.swarmPool().orElse(move).to()))
        .or(earlier::swarmPool);
  }

  private static Optional<String> subnetsAndMtu(SavedPlan.Entry entry) {
    return entry.to().map(PlanSummary::brief);
  }

  private static Optional<SavedPlan.Entry> sameNetwork(SavedPlan plan, SavedPlan.Entry entry) {
    return plan.networks().stream()
        .filter(each -> each.name().equals(entry.name()) && each.node().equals(entry.node()))
        .findFirst();
  }

  private static Optional<SavedPlan.OnNode> sameNode(SavedPlan plan, SavedPlan.OnNode node) {
    return plan.nodes().stream().filter(each -> each.node().equals(node.node())).findFirst();
  }
}
