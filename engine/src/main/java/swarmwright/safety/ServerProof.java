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
import swarmwright.address.Subnet;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.plan.Change;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Step;
import swarmwright.services.NetworkChange;
import swarmwright.services.Replacement;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.Observation;

/** Records every node's state before a plan's changes, and compares it after them. */
public final class ServerProof {
  private ServerProof() {}

  /** Unfinished work runs before the state is recorded. Its own steps check what it restores. */
  public static List<PlannedChange> around(
      List<PlannedChange> changes,
      Observation observed,
      Function<PlannedChange, NodeState> homes,
      Set<String> accepted,
      List<String> reserved) {
    List<PlannedChange> fresh =
        changes.stream().filter(planned -> planned.resumes().isEmpty()).toList();
    Removals removals = Removals.of(fresh, observed, homes);
    if (removals.nodes.isEmpty() && removals.services.isEmpty()) {
      return changes;
    }
    Set<String> touched =
        removals.nodes.values().stream()
            .map(node -> node.hostname)
            .collect(Collectors.toCollection(TreeSet::new));
    Set<String> known =
        observed.cluster().filter(unused -> !reserved.isEmpty()).stream()
            .flatMap(cluster -> cluster.networks().stream())
            .flatMap(network -> network.spec().subnets().stream())
            .map(Subnet::toString)
            .collect(Collectors.toSet());
    Expected expected =
        new Expected(
            accepted, disconnected(fresh), images(removals, observed, accepted), reserved, known);
    List<PlannedChange> checked = new ArrayList<>(changes);
    int first =
        IntStream.range(0, changes.size())
                .filter(index -> changes.get(index).resumes().isPresent())
                .max()
                .orElse(-1)
            + 1;
    Step note =
        Step.onEveryNode(
            new SafetyStep.NoteServers(touched),
            "Note what runs, answers and is closed on each node");
    Step compare =
        Step.onEveryNode(
            new SafetyStep.CompareServers(touched, expected), "Compare each node with how it was");
    checked.add(first, PlannedChange.of(new Change.Checkup("note the servers"), List.of(note)));
    List<Step> after = new ArrayList<>(List.of(compare));
    observed
        .cluster()
        .filter(unused -> !reserved.isEmpty())
        .map(
            cluster ->
                new SafetyStep.CompareMembers(
                    cluster.nodes().stream().map(Node::hostname).toList()))
        .ifPresent(
            members ->
                after.add(Step.onManager(members, "Check that no node has joined meanwhile")));
    checked.add(PlannedChange.of(new Change.Checkup("compare the servers"), after));
    return checked;
  }

  private static Set<String> disconnected(List<PlannedChange> changes) {
    Set<String> ids = new TreeSet<>();
    for (PlannedChange planned : changes) {
      if (planned.change() instanceof NetworkChange change) {
        for (Replacement replacement : change.networks()) {
          replacement.before().stream()
              .filter(each -> !each.isAmong(replacement.after()))
              .forEach(each -> ids.add(each.id()));
        }
      }
    }
    return ids;
  }

  private static Map<String, Set<String>> images(
      Removals removals, Observation observed, Set<String> accepted) {
    RunningImages running = new RunningImages(observed.servers());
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
