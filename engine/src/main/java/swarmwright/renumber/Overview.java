package swarmwright.renumber;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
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

  public static List<String> of(PlanSummary summary) {
    List<List<String>> ranges =
        summary.addressMap().stream()
            .filter(range -> !range.stays())
            .map(
                range ->
                    List.of(range.network(), where(range.nodes()), range.before(), range.after()))
            .toList();
    List<List<String>> services =
        summary.services().stream()
            .sorted(Comparator.comparingLong(Impact::seconds).reversed())
            .map(Overview::row)
            .toList();
    List<String> lines = table(List.of("NETWORK", "WHERE", "BEFORE", "AFTER"), ranges);
    lines.addAll(table(List.of("SERVICE", "RESTARTS", "DRAINS", "INTERRUPTION"), services));
    List<Verdict> verdicts =
        summary.verdicts().orElse(List.of()).stream()
            .sorted(Comparator.comparing(Verdict::verdict))
            .toList();
    verdicts.stream()
        .limit(MOST_ROWS)
        .forEach(each -> lines.add(String.format("%-10s %s", each.verdict().name(), each.msg())));
    noteRest(verdicts.size(), lines);
    summary.toUpdate().stream().limit(MOST_ROWS).forEach(each -> lines.add("TO UPDATE  " + each));
    noteRest(summary.toUpdate().size(), lines);
    return lines;
  }

  private static List<String> row(Impact each) {
    String outage =
        each.seconds() == 0 ? "none" : "about " + each.seconds() + " s: " + each.interruption();
    return List.of(each.service(), "" + each.restarts(), "" + each.drains(), outage);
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
    StringBuilder format = new StringBuilder();
    for (int column : IntStream.range(0, heading.size()).toArray()) {
      int width = rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
      format.append("%-").append(width).append("s  ");
    }
    rows.forEach(row -> lines.add(String.format(format.toString(), row.toArray()).stripTrailing()));
    noteRest(all.size(), lines);
    return lines;
  }
}
