package swarmwright.safety;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import swarmwright.address.Subnet;
import swarmwright.plan.Obstacles;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Verdict;
import swarmwright.protocol.Words;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.Observation;
import swarmwright.swarm.Servers;

/**
 * Gives a verdict on everything that depends on what a plan takes away.
 *
 * <ol>
 *   <li>{@link Removals} lists what the plan takes: addresses, identities, processes and places.
 *   <li>Each check below finds one kind of thing that depends on those.
 *   <li>Each dependency is carried by the plan, accepted by its ID, or refused. None is a warning.
 * </ol>
 *
 * <p>After the change, {@link ServerState} compares each node with how it was.
 */
public final class SafetyChecks {
  private interface Check {
    Stream<Dependency> find(CheckInput input);
  }

  /** These need only what the managers know, and run again before each change. */
  private static final List<Check> OF_SERVICES =
      List.of(
          PlaceChecks::holds,
          PlaceChecks::downtime,
          RestartChecks::pickedPorts,
          RestartChecks::oneShots);

  private static final List<Check> OF_SERVERS =
      List.of(
          // Addresses, old and new.
          HostChecks::unreadHosts,
          DaemonChecks::daemonSettings,
          FirewallChecks::firewall,
          RouteChecks::routesThroughBridges,
          RouteChecks::routesToNewRanges,
          RouteChecks::sharedBridges,
          SocketChecks::listeners,
          SocketChecks::connections,
          HostChecks::texts,
          SettingChecks::services,
          SettingChecks::containers,
          ContainerChecks::boundAddresses,
          ContainerChecks::ownAddresses,
          // Identities.
          ContainerChecks::firstNetworks,
          ContainerChecks::pickedPorts,
          ContainerChecks::macAddresses,
          ContainerChecks::names,
          DaemonChecks::joinAddresses,
          // Processes.
          FirewallChecks::rulesThatYield,
          ContainerChecks::states,
          RestartChecks::unnamedVolumes,
          RestartChecks::unseenImages,
          RestartChecks::images);

  private SafetyChecks() {}

  /**
   * Adds the verdicts, and an obstacle for each that is refused.
   *
   * @param homes gives the node on which a planned change runs
   * @param reservedPool the swarm's own pool, if all of it is reserved
   */
  public static void check(
      List<PlannedChange> changes,
      Observation observed,
      Function<PlannedChange, NodeState> homes,
      List<Subnet> reservedPool,
      Set<String> accepted,
      Duration patience,
      Obstacles obstacles) {
    CheckInput input =
        new CheckInput(
            Removals.of(changes, observed, homes),
            observed.cluster(),
            observed.nodes(),
            observed.servers(),
            accepted,
            patience,
            new RunningImages(observed.servers()));
    Stream<Check> checks =
        input.removals().isEmpty()
            ? Stream.empty()
            : Stream.concat(OF_SERVICES.stream(), OF_SERVERS.stream());
    judge(
        Stream.concat(checks, Stream.of(unused -> SettingChecks.swarmPool(reservedPool))),
        input,
        obstacles);
    List<String> postponed =
        input.removals().nodes.values().stream()
            .filter(
                node ->
                    HostChecks.needsHost(input, node) && observed.servers().isPostponed(node.key))
            .map(node -> node.hostname)
            .toList();
    if (!postponed.isEmpty()) {
      obstacles.warn(
          "The firewall and the sockets of "
              + Words.some("node", postponed)
              + " can be read from here only in a container, which this request does not start. A"
              + " real run reads them before its first change, and may refuse.");
    }
  }

  /** Runs just before a change, on the present cluster with the change's stored affinities. */
  public static void checkServices(
      PlannedChange planned, ClusterState cluster, Duration patience, Obstacles obstacles) {
    judge(
        OF_SERVICES.stream(),
        new CheckInput(
            Removals.ofServices(planned, cluster),
            Optional.of(cluster),
            Map.of(),
            Servers.NONE,
            planned.safety().accepted(),
            patience,
            new RunningImages(Servers.NONE)),
        obstacles);
  }

  private static void judge(Stream<Check> checks, CheckInput input, Obstacles obstacles) {
    // The same dependency on several nodes gets one verdict.
    Map<Dependency, Set<String>> nodes = new LinkedHashMap<>();
    for (Dependency found : checks.flatMap(check -> check.find(input)).toList()) {
      Set<String> where = nodes.computeIfAbsent(found.withoutNode(), unused -> new TreeSet<>());
      found.node().filter(name -> !name.isEmpty()).ifPresent(where::add);
    }
    List<String> refused = new ArrayList<>();
    nodes.forEach(
        (found, where) -> {
          Verdict verdict = verdict(found, List.copyOf(where), input.accepted());
          obstacles.note(verdict);
          if (verdict.isRefused()) {
            boolean isRisk = found.kind() == Dependency.Kind.RISK;
            obstacles.add(
                found.code(),
                verdict.msg()
                    + " "
                    + found.wayOn()
                    + "."
                    + (isRisk ? " The ID of this risk is " + found.id() + "." : ""));
            if (isRisk) {
              refused.add(found.id());
            }
          }
        });
    if (!refused.isEmpty()) {
      obstacles.offer(new TreeSet<>(input.accepted()));
      obstacles.offer(refused);
    }
  }

  private static Verdict verdict(Dependency found, List<String> nodes, Set<String> accepted) {
    Verdict.Outcome verdict =
        switch (found.kind()) {
          case CARRIED -> Verdict.Outcome.CARRIED;
          case ALLOWED -> Verdict.Outcome.ACCEPTED;
          case RISK ->
              accepted.contains(found.id()) ? Verdict.Outcome.ACCEPTED : Verdict.Outcome.REFUSED;
          case BLOCKING -> Verdict.Outcome.REFUSED;
        };
    String what =
        nodes.isEmpty()
            ? found.what().substring(0, 1).toUpperCase(Locale.ROOT) + found.what().substring(1)
            : "On " + Words.some("node", nodes) + ", " + found.what();

    return new Verdict(found.id(), verdict, what + ".", nodes);
  }
}
