package swarmwright.safety;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import swarmwright.docker.Service;
import swarmwright.plan.Change;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Step;
import swarmwright.services.NetworkChange;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.Observation;

/** Puts a look at every node before a plan's changes, and the comparison with it after them. */
public final class ServerProof {
  private ServerProof() {}

  /**
   * Unfinished work is not kept waiting for the first look. Its own steps check what it restores.
   */
  public static List<PlannedChange> around(
      List<PlannedChange> parts,
      Observation seen,
      Function<PlannedChange, NodeState> homes,
      Set<String> accepted,
      List<String> reserved) {
    List<PlannedChange> fresh = parts.stream().filter(part -> part.resumes().isEmpty()).toList();
    Removals removals = Removals.of(fresh, seen, homes);
    if (removals.nodes.isEmpty() && removals.services.isEmpty()) {
      return parts;
    }
    Set<String> touched =
        removals.nodes.values().stream()
            .map(node -> node.hostname)
            .collect(Collectors.toCollection(TreeSet::new));
    Expected expected =
        new Expected(accepted, disconnected(fresh), images(removals, seen, accepted), reserved);
    List<PlannedChange> all = new ArrayList<>(parts);
    int first =
        IntStream.range(0, parts.size())
                .filter(index -> parts.get(index).resumes().isPresent())
                .max()
                .orElse(-1)
            + 1;
    all.add(
        first,
        PlannedChange.of(
            new Change.Checkup("note the servers"),
            List.of(
                Step.onEveryNode(
                    new SafetyStep.NoteServers(touched),
                    "Note what runs, answers and is closed on each node"))));
    all.add(
        PlannedChange.of(
            new Change.Checkup("compare the servers"),
            List.of(
                Step.onEveryNode(
                    new SafetyStep.CompareServers(touched, expected),
                    "Compare each node with how it was"))));
    return all;
  }

  private static Set<String> disconnected(List<PlannedChange> parts) {
    Set<String> ids = new TreeSet<>();
    for (PlannedChange part : parts) {
      if (part.change() instanceof NetworkChange change) {
        change
            .networks()
            .forEach(
                one ->
                    one.before().stream()
                        .filter(each -> !each.isAmong(one.after()))
                        .forEach(each -> ids.add(each.id())));
      }
    }
    return ids;
  }

  private static Map<String, Set<String>> images(
      Removals removals, Observation seen, Set<String> accepted) {
    RunningImages running = new RunningImages(seen.servers());
    Map<String, Set<String>> images = new TreeMap<>();
    for (Service service : removals.services.values()) {
      boolean isExcused =
          accepted.contains(RestartChecks.imageId(service.name()))
              || accepted.contains(NodeAffinities.moveId(service));
      // Daemons with different image stores give one pulled image different IDs.
      if (RunningImages.isByTag(service)
          && !isExcused
          && !running.ids(service).isEmpty()
          && !running.isPulledAsItIs(service)) {
        images.put(service.id(), running.ids(service));
      }
    }
    return images;
  }
}
