package swarmwright.run;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import swarmwright.action.Notes;
import swarmwright.cluster.MeshEvidence;
import swarmwright.docker.NetworkSpec;
import swarmwright.plan.Change;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Swap;
import swarmwright.protocol.Words;

/**
 * The lines that end a run over a whole swarm: what moved, what was interrupted, and what was
 * verified.
 */
final class Summary {
  private static final int LISTED_DRAINS = 6;

  private Summary() {}

  static List<String> of(Progress progress) {
    List<String> lines = new ArrayList<>(changes(progress.done));
    lines.addAll(interruptions(progress.interruptions.entries));
    Notes notes = progress.notes;
    List<String> nodes =
        notes.nodes().values().stream()
            .filter(node -> !node.verified().equals("no"))
            .map(MeshEvidence.Verified::hostname)
            .sorted()
            .toList();
    if (!nodes.isEmpty()) {
      lines.add("Verified     the networks of " + Words.some("node", nodes));
    }
    int ports = notes.answered().values().stream().mapToInt(List::size).sum();
    if (ports > 0) {
      lines.add(
          "Verified     every published port that answered before, on each node ("
              + ports
              + " in all)");
    }
    if (!notes.servers().isEmpty()) {
      lines.add("Verified     that each server is otherwise as it was");
    }
    if (!notes.paths().worked().isEmpty()) {
      lines.add("Verified     the paths between the nodes, with real packets");
    }
    return lines;
  }

  /** Many nodes that were only drained are one line. */
  private static List<String> interruptions(List<Interruptions.Entry> entries) {
    List<Interruptions.Entry> drains =
        entries.stream().filter(each -> each.what().matches("\\S+ drained")).toList();
    boolean merges = drains.size() > LISTED_DRAINS;
    List<String> lines = new ArrayList<>();
    entries.stream()
        .filter(each -> !merges || !drains.contains(each))
        .forEach(
            each -> lines.add("Interrupted  " + each.what() + ", for " + each.seconds() + " s"));
    if (merges) {
      long longest = drains.stream().mapToLong(Interruptions.Entry::seconds).max().orElseThrow();
      lines.add(
          "Interrupted  "
              + drains.size()
              + " nodes drained in turn, for up to "
              + longest
              + " s each");
    }
    return lines;
  }

  /** The same change on several nodes is one line. */
  private static List<String> changes(List<Change> done) {
    Map<String, List<String>> places = new LinkedHashMap<>();
    for (Change change : done) {
      String node =
          change instanceof Rebuild rebuild
              ? rebuild.hostname()
              : change instanceof NetworkChange network ? network.first().network().hostname() : "";
      List<String> outcomes = new ArrayList<>();
      for (Swap swap : change.swaps()) {
        if (swap.removes() || !swap.from().equals(swap.to())) {
          outcomes.add(
              swap.to()
                  .map(
                      spec ->
                          spec.brief()
                              + (spec.mtu() == NetworkSpec.USUAL_MTU ? "" : ", MTU " + spec.mtu()))
                  .orElseGet(() -> swap.from().orElseThrow().name() + " (removed)"));
        }
      }
      if (change instanceof Rebuild rebuild && rebuild.daemon().isPresent()) {
        outcomes.add("daemon.json");
      }
      outcomes.forEach(
          outcome -> places.computeIfAbsent(outcome, unused -> new ArrayList<>()).add(node));
    }
    List<String> lines = new ArrayList<>();
    places.forEach(
        (outcome, nodes) ->
            lines.add(
                "Changed      "
                    + outcome
                    + (nodes.contains("")
                        ? ""
                        : " on " + Words.some("node", nodes.stream().sorted().toList()))));
    return lines;
  }
}
