package swarmwright.renumber;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import swarmwright.address.Subnet;
import swarmwright.docker.DaemonSettings;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.gwbridge.Rebuild;
import swarmwright.json.Documents;
import swarmwright.json.Json;
import swarmwright.protocol.Failure;
import swarmwright.protocol.RequestCode;
import swarmwright.protocol.Suggestions;
import swarmwright.services.SpreadTasks;
import swarmwright.services.Strategy;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.NodeState;

/**
 * A plan as it is saved for a review, and applied later. It holds aims and not progress, so one
 * that was begun can be applied again.
 *
 * @param members each node's name, address and role
 * @param reserved the ranges that no network may be left in
 * @param held the ranges that placeholders hold afterwards
 * @param steps what was reviewed; none in a way back, whose steps depend on how far the run got
 * @param accept the IDs of the risks that were accepted when it was made
 * @param swarm the ID of the swarm that it was made for; release 0.2 wrote none
 * @param services the names of all that there were; none in a way back, or from release 0.2
 * @param swarmPool empty unless the swarm's own pool moves
 * @param exclude the networks that it leaves alone, if there are any
 * @param checksum shows a careless edit, though not a deliberate one; release 0.2 wrote none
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
    PlanSummary briefing,
    Optional<Set<String>> accept,
    Optional<String> swarm,
    Optional<Set<String>> services,
    Optional<PoolMove> swarmPool,
    Optional<List<String>> exclude,
    Optional<String> checksum) {
  static final int FORMAT = 1;

  /** The keys that say what is to be done. */
  private static final List<String> SEALED =
      List.of(
          "swarm",
          "members",
          "reserved",
          "networks",
          "nodes",
          "held",
          "steps",
          "services",
          "swarm_pool",
          "exclude");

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

  /**
   * A step that was reviewed.
   *
   * @param step its words, which are for people alone
   * @param subjects what it acts on; release 0.2 wrote none
   */
  public record Line(
      String kind, String step, List<String> interrupts, Optional<List<String>> subjects) {}

  /** {@code source} names the option or the file, for the message of a failure. */
  public static SavedPlan read(Map<String, Object> document, String source) {
    String format = String.valueOf(document.get("format"));
    try {
      if (format.equals(String.valueOf(FORMAT))) {
        SavedPlan plan = Documents.bind(document, SavedPlan.class);
        Optional<String> flaw = plan.flaw(document);
        if (flaw.isPresent()) {
          throw unusable(
              source, "is not the plan as it was saved: " + flaw.get() + ". Save it again.");
        }
        return plan;
      }
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw unusable(source, "is not a whole plan, as it was saved. Save it again.");
    }
    throw unusable(
        source,
        "is not a saved plan of format "
            + FORMAT
            + " (its format is "
            + Suggestions.quote(format)
            + ").");
  }

  private static Failure unusable(String source, String why) {
    return new Failure(RequestCode.INVALID_OPTION, source + " " + why + " Nothing was changed.");
  }

  private Optional<String> flaw(Map<String, Object> document) {
    List<String> flaws = new ArrayList<>();
    Stream.concat(
            networks.stream()
                .flatMap(entry -> Stream.concat(entry.from().stream(), entry.to().stream()))
                .flatMap(spec -> spec.pools().stream())
                .map(pool -> pool.subnet())
                .filter(subnet -> !subnet.isEmpty()),
            Stream.concat(reserved.stream(), held.stream()))
        .filter(subnet -> Subnet.around(subnet).isEmpty())
        .forEach(subnet -> flaws.add(Suggestions.quote(subnet) + " is not a subnet"));
    Set<String> listed = nodes.stream().map(OnNode::node).collect(Collectors.toSet());
    networks.stream()
        .filter(entry -> entry.name().equals(Network.GWBRIDGE) && !listed.contains(entry.node()))
        .forEach(entry -> flaws.add("its nodes lack " + entry.node() + ", whose bridge it moves"));
    checksum
        .filter(stored -> !stored.equals(checksumOf(document)))
        .ifPresent(stored -> flaws.add("it has been edited"));
    return flaws.stream().findFirst();
  }

  SavedPlan sealed() {
    Object document = Objects.requireNonNull(Json.plain(Json.read(Documents.write(this))));
    return new SavedPlan(
        format,
        madeAt,
        members,
        reserved,
        networks,
        nodes,
        held,
        steps,
        briefing,
        accept,
        swarm,
        services,
        swarmPool,
        exclude,
        Optional.of(checksumOf((Map<?, ?>) document)));
  }

  /**
   * The checksum is taken of the document, not of this record, so that it still matches after a
   * release adds a key.
   */
  private static String checksumOf(Map<?, ?> document) {
    CRC32 sum = new CRC32();
    SEALED.stream()
        .filter(key -> document.get(key) != null)
        .forEach(key -> canonical(document.get(key)).chars().forEach(sum::update));
    return "crc32:" + Long.toHexString(sum.getValue());
  }

  private static String canonical(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .filter(entry -> entry.getValue() != null)
          .map(entry -> entry.getKey() + ":" + canonical(entry.getValue()))
          .sorted()
          .collect(Collectors.joining(",", "{", "}"));
    }
    return value instanceof List<?> list
        ? list.stream().map(SavedPlan::canonical).collect(Collectors.joining(",", "[", "]"))
        : String.valueOf(value);
  }

  /**
   * A node's name in a saved plan: its hostname and address, which stay the same across a rejoin.
   */
  static String nameOf(NodeState node) {
    return node.hostname() + " (" + node.address() + ")";
  }

  static List<String> membersOf(ClusterState cluster) {
    return cluster.nodes().stream()
        .map(node -> node.hostname() + ", " + node.spec().role())
        .sorted()
        .toList();
  }

  /** Whether the plan, as it was reviewed, spreads the tasks at its end. */
  public boolean rebalances() {
    return steps.stream().anyMatch(line -> line.kind().equals(Documents.kindOf(new SpreadTasks())));
  }
}
