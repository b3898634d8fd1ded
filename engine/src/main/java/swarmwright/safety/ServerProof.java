package swarmwright.safety;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import swarmwright.cluster.NodeState;
import swarmwright.cluster.Observation;
import swarmwright.docker.Service;
import swarmwright.plan.Act;
import swarmwright.plan.Change;
import swarmwright.plan.Expected;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.Part;
import swarmwright.plan.Step;

/** Puts a look at every node before a plan's changes, and the comparison with it after them. */
public final class ServerProof {
  private ServerProof() {}

  /**
   * Unfinished work is not kept waiting for the first look. Its own steps check what it restores.
   */
  public static List<Part> around(
      List<Part> parts,
      Observation seen,
      Function<Part, NodeState> homes,
      Set<String> accepted,
      List<String> reserved) {
    List<Part> fresh = parts.stream().filter(part -> part.resumes().isEmpty()).toList();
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
    List<Part> all = new ArrayList<>(parts);
    int first =
        parts.stream()
            .mapToInt(part -> part.resumes().isPresent() ? parts.indexOf(part) + 1 : 0)
            .max()
            .orElse(0);
    all.add(
        first,
        Part.of(
            new Change.Checkup("note the servers"),
            List.of(
                Step.onEveryNode(
                    new Act.NoteServers(touched),
                    "Note what runs, answers and is closed on each node"))));
    all.add(
        Part.of(
            new Change.Checkup("compare the servers"),
            List.of(
                Step.onEveryNode(
                    new Act.CompareServers(touched, expected),
                    "Compare each node with how it was"))));
    return all;
  }

  private static Set<String> disconnected(List<Part> parts) {
    Set<String> ids = new TreeSet<>();
    for (Part part : parts) {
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
              || accepted.contains(Ties.moveId(service));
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
