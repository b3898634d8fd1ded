package swarmwright.renumber;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import swarmwright.cluster.ClusterState;
import swarmwright.cluster.NodeState;
import swarmwright.docker.DaemonSettings;
import swarmwright.docker.NetworkSpec;
import swarmwright.json.Documents;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Strategy;
import swarmwright.protocol.Failure;
import swarmwright.protocol.RequestCode;
import swarmwright.protocol.Spelling;

/**
 * A plan as it is saved for a review, and applied later. It holds aims and not progress, so one
 * that was begun can be applied again.
 *
 * @param members each node's name, address and role
 * @param reserved the ranges that no network may be left in
 * @param held the ranges that placeholders hold afterwards
 * @param steps what was reviewed; none in a way back, whose steps depend on how far the run got
 * @param accept the IDs of the risks that were accepted when it was made
 */
public record SavedPlan(
    int format,
    String madeAt,
    List<String> members,
    List<String> reserved,
    List<Entry> networks,
    List<OnNode> nodes,
    List<String> held,
    List<Line> steps,
    Briefing briefing,
    Optional<Set<String>> accept) {
  static final int FORMAT = 1;

  /**
   * A network that changes.
   *
   * @param node the name and address of a local network's node; empty for the swarm's
   */
  public record Entry(
      String name,
      String node,
      Optional<NetworkSpec> from,
      Optional<NetworkSpec> to,
      Strategy strategy,
      boolean force) {
    boolean isIngress() {
      return Stream.concat(from.stream(), to.stream()).anyMatch(NetworkSpec::ingress);
    }
  }

  /** A node that is drained, or whose bridge is made anew. */
  public record OnNode(
      String node,
      Rebuild.Method method,
      boolean restartsContainers,
      boolean allowsDowntime,
      boolean keepsPorts,
      Optional<DaemonSettings> daemonFrom,
      Optional<DaemonSettings> daemonTo) {}

  public record Line(String kind, String step, List<String> interrupts) {}

  public static SavedPlan read(Map<String, Object> document) {
    String format = String.valueOf(document.get("format"));
    try {
      if (format.equals(String.valueOf(FORMAT))) {
        return Documents.bind(document, SavedPlan.class);
      }
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw new Failure(
          RequestCode.INVALID_OPTION,
          "Option \"apply_plan\" is not a whole plan, as it was saved. Save it again.");
    }
    throw new Failure(
        RequestCode.INVALID_OPTION,
        "Option \"apply_plan\" is not a saved plan of format "
            + FORMAT
            + " (its format is "
            + Spelling.quote(format)
            + ").");
  }

  /** Neither changes when a node joins again. */
  static String nameOf(NodeState node) {
    return node.hostname() + " (" + node.address() + ")";
  }

  static List<String> membersOf(ClusterState cluster) {
    return cluster.nodes().stream()
        .map(node -> node.hostname() + ", " + node.spec().role())
        .sorted()
        .toList();
  }
}
