package swarmwright.node;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import swarmwright.docker.Docker;
import swarmwright.docker.DockerException;
import swarmwright.docker.Documents;
import swarmwright.docker.Info;
import swarmwright.docker.Inspections;
import swarmwright.plan.Run;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.protocol.RequestCode;

/** The nodes that a run can see for itself: its own, those in {@code nodes}, and those reported. */
public final class NodeViews {
  public static final Option<List<String>> NODES = Option.textList("nodes").orElse(List.of());
  public static final Option<List<Map<String, Object>>> REPORTS =
      Option.documents("node_reports").orElse(List.of());

  private static final Duration GOSSIP = Duration.ofSeconds(20);

  private final Run run;
  private final UnaryOperator<Docker> guard;
  private final Map<String, Info> identities = new HashMap<>();

  public NodeViews(Run run, UnaryOperator<Docker> guard) {
    this.run = run;
    this.guard = guard;
  }

  /**
   * The reports in {@code node_reports}, by node ID. They are as old as the task that made them.
   */
  public Map<String, NodeReport> reported() {
    Map<String, NodeReport> reports = new LinkedHashMap<>();
    for (Map<String, Object> document : run.args().find(REPORTS).orElse(List.of())) {
      try {
        NodeReport report = Documents.fromMap(document, NodeReport.class);
        reports.put(report.key(), report);
      } catch (IllegalArgumentException e) {
        throw new Failure(
            RequestCode.INVALID_OPTION,
            "Each entry of option \"node_reports\" must be a \"report\" that swarm_node_check"
                + " returned.");
      }
    }
    return reports;
  }

  /** Asks each daemon for its networks now. The reports are by node ID, this run's own first. */
  public Map<String, NodeReport> live() {
    return ask(false);
  }

  /** As {@link #live}, but without those in {@code nodes} that do not answer. */
  public Map<String, NodeReport> answering() {
    return ask(true);
  }

  /** The addresses of this run's own daemon and of those in {@code nodes}, its own first. */
  public static List<String> hosts(Run run) {
    return Stream.concat(
            Stream.of(run.docker().connection().host()), run.args().get(NODES).stream())
        .distinct()
        .toList();
  }

  private Map<String, NodeReport> ask(boolean skipSilent) {
    Map<String, NodeReport> reports = new LinkedHashMap<>();
    visit(
        skipSilent,
        docker -> {
          NodeReport report =
              NodeReport.of(
                  docker,
                  identities.computeIfAbsent(docker.connection().host(), unused -> docker.info()));
          reports.putIfAbsent(report.key(), report);
        });
    return reports;
  }

  /**
   * Waits until each daemon has heard that the network's backends are gone. Gossip knows of
   * containers whose tasks have no record any more, and a node drops a port's rule only on its
   * word. Its entries can go stale, so it can only delay.
   */
  public void awaitGossip(String networkId) {
    run.briefWaiter(GOSSIP)
        .tryUntil(
            "gossip to withdraw the backends",
            () -> {
              List<String> known = new ArrayList<>();
              visit(
                  true,
                  docker ->
                      new Inspections(docker)
                          .network(networkId)
                          .ifPresent(
                              detail ->
                                  detail.backends().forEach(backend -> known.add(backend.name()))));
              return known;
            });
  }

  private void visit(boolean skipSilent, Consumer<Docker> reading) {
    for (String host : hosts(run)) {
      try {
        reading.accept(guard.apply(run.docker(host)));
      } catch (DockerException e) {
        if (!skipSilent || host.equals(run.docker().connection().host()) || !e.isTransient()) {
          throw e;
        }
      }
    }
  }

  /** Every report there is, with routes and links where they are known. */
  public Map<String, NodeReport> all() {
    Map<String, NodeReport> reports = live();
    reports.putAll(reported());
    NodeReport own = NodeReport.ofOwn(guard.apply(run.docker()));
    if (own.seesHost()) {
      reports.put(own.key(), own);
    }
    return reports;
  }
}
