package swarmwright.renumber;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import swarmwright.plan.Verdict;

/**
 * A plan for a terminal: the ranges that change, the services that notice, and what is left to the
 * operator.
 */
public final class Overview {
  private static final int MOST_ROWS = 12;
  private static final int MOST_NODES = 3;

  private Overview() {}

  public static List<String> of(PlanSummary briefing) {
    List<String> lines =
        table(
            List.of("NETWORK", "WHERE", "BEFORE", "AFTER"),
            briefing.addressMap().stream()
                .filter(range -> !range.stays())
                .map(
                    range ->
                        List.of(
                            range.network(), where(range.nodes()), range.before(), range.after()))
                .toList());
    lines.addAll(
        table(
            List.of("SERVICE", "RESTARTS", "DRAINS", "INTERRUPTION"),
            briefing.services().stream()
                .sorted(Comparator.comparingLong(Impact::seconds).reversed())
                .map(
                    each ->
                        List.of(
                            each.service(),
                            String.valueOf(each.restarts()),
                            String.valueOf(each.drains()),
                            each.seconds() == 0
                                ? "none"
                                : "about " + each.seconds() + " s: " + each.interruption()))
                .toList()));
    List<Verdict> verdicts =
        briefing.verdicts().orElse(List.of()).stream()
            .sorted(Comparator.comparing(Verdict::verdict))
            .toList();
    verdicts.stream()
        .limit(MOST_ROWS)
        .forEach(each -> lines.add(String.format("%-10s %s", each.verdict().name(), each.msg())));
    noteRest(verdicts.size(), lines);
    briefing.toUpdate().stream().limit(MOST_ROWS).forEach(each -> lines.add("TO UPDATE  " + each));
    noteRest(briefing.toUpdate().size(), lines);
    return lines;
  }

  private static void noteRest(int rows, List<String> lines) {
    if (rows > MOST_ROWS) {
      lines.add("and " + (rows - MOST_ROWS) + " more, which a saved plan lists");
    }
  }

  private static String where(List<String> nodes) {
    return nodes.isEmpty()
        ? "swarm"
        : nodes.size() > MOST_NODES ? nodes.size() + " nodes" : String.join(", ", nodes);
  }

  private static List<String> table(List<String> heading, List<List<String>> all) {
    List<String> lines = new ArrayList<>();
    if (all.isEmpty()) {
      return lines;
    }
    List<List<String>> rows =
        Stream.concat(Stream.of(heading), all.stream().limit(MOST_ROWS)).toList();
    String format =
        IntStream.range(0, heading.size())
            .mapToObj(
                column ->
                    "%-"
                        + rows.stream()
                            .mapToInt(row -> row.get(column).length())
                            .max()
                            .orElseThrow()
                        + "s")
            .collect(Collectors.joining("  "));
    rows.forEach(row -> lines.add(String.format(format, row.toArray()).stripTrailing()));
    noteRest(all.size(), lines);
    return lines;
  }
}
