package swarmwright.run;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import swarmwright.plan.Change;
import swarmwright.plan.Notes;
import swarmwright.plan.Step;
import swarmwright.protocol.Words;
import swarmwright.swarm.MeshEvidence;

/**
 * The lines that end a run over a whole swarm: what moved, what was interrupted, and what was
 * verified.
 */
final class Summary {
  private static final int LISTED_DRAINS = 6;

  private Summary() {}

  static List<String> of(RunState state) {
    List<String> lines = new ArrayList<>(changes(state.done));
    lines.addAll(interruptions(state.interruptions.entries));
    Notes notes = state.notes;
    List<String> nodes =
        notes.nodes().values().stream()
            .filter(node -> node.verified() != MeshEvidence.How.NO)
            .map(MeshEvidence.Verified::hostname)
            .sorted()
            .toList();
    if (!nodes.isEmpty()) {
      lines.add("Verified     the networks of " + Words.some("node", nodes));
    }
    state.changes.stream()
        .limit(state.position)
        .flatMap(planned -> planned.steps().stream())
        .map(Step::kind)
        .distinct()
        .flatMap(kind -> kind.proof(notes).stream())
        .forEach(lines::add);
    return lines;
  }

  /** Many nodes that were only drained are one line. */
  private static List<String> interruptions(List<Interruptions.Entry> entries) {
    List<Interruptions.Entry> drains =
        entries.stream().filter(Interruptions.Entry::isPlainDrain).toList();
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
      change
          .outcomes()
          .forEach(
              outcome ->
                  places
                      .computeIfAbsent(outcome, unused -> new ArrayList<>())
                      .add(change.hostname()));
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
