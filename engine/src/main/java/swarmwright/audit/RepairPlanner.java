package swarmwright.audit;

import static swarmwright.protocol.ErrorCode.BROKEN_GWBRIDGE;
import static swarmwright.protocol.ErrorCode.OTHER_WORK_UNFINISHED;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import swarmwright.address.Subnet;
import swarmwright.docker.Endpoint;
import swarmwright.docker.NetworkSpec;
import swarmwright.gwbridge.BridgeIntent;
import swarmwright.network.DesiredSettings;
import swarmwright.network.NetworkIntent;
import swarmwright.nodes.GoneNodes;
import swarmwright.nodes.PrunePlanner;
import swarmwright.pipeline.Intent;
import swarmwright.pipeline.Planner;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.PlannedChange;
import swarmwright.renumber.HostSurvey;
import swarmwright.renumber.SwarmSnapshot;
import swarmwright.services.KeptHold;
import swarmwright.services.Strategy;
import swarmwright.swarm.Diagnosis;
import swarmwright.swarm.Orphans;

/**
 * Turns an audit's findings into one plan. It chooses no new subnet and removes no network, so a
 * finding that needs either is left, with its remedy.
 *
 * <p>The findings only say where to look. What is done there follows from the swarm as it is now.
 */
public final class RepairPlanner {
  /** As the audit returned it. Only a stale endpoint has the last three. */
  public record Reported(
      String id,
      String code,
      String msg,
      String remedy,
      Optional<Boolean> ignored,
      Optional<String> nodeId,
      Optional<String> networkId,
      Optional<Endpoint> endpoint) {
    boolean is(Fault fault) {
      return code.equals(fault.text());
    }

    String subject() {
      return id.substring(id.indexOf(':') + 1);
    }
  }

  /** Ignored findings are in neither list. */
  public record Repair(Plan plan, List<Reported> mends, List<Reported> leaves) {}

  private final SwarmSnapshot snapshot;
  private final GoneNodes gone;
  private final boolean canRestoreFiles;
  private final List<PlannedChange> removals = new ArrayList<>();
  private final Map<String, Boolean> isForcedByHost = new LinkedHashMap<>();
  private boolean joinsMesh;
  private boolean restoresFiles;

  private RepairPlanner(SwarmSnapshot snapshot, GoneNodes gone, boolean canRestoreFiles) {
    this.snapshot = snapshot;
    this.gone = gone;
    this.canRestoreFiles = canRestoreFiles;
  }

  /** {@code managers} are the IDs of those that can take steps. */
  public static Repair plan(
      List<Reported> findings,
      SwarmSnapshot snapshot,
      Set<String> managers,
      Duration patience,
      Intent.Ranges ranges,
      GoneNodes gone) {
    Obstacles obstacles = new Obstacles();
    snapshot.unfinished().forEach(work -> obstacles.add(OTHER_WORK_UNFINISHED, work.advice()));
    obstacles.refuseIfAny("repair the swarm");

    // With a network in a reserved range, clearing those ranges would move it.
    RepairPlanner work =
        new RepairPlanner(
            snapshot,
            gone,
            !ranges.reserved().isEmpty()
                && findings.stream().noneMatch(each -> each.is(Fault.SUBNET_OVERLAP)));
    List<Reported> mends = new ArrayList<>();
    List<Reported> leaves = new ArrayList<>();
    findings.stream()
        .filter(each -> !each.ignored().orElse(false))
        .forEach(each -> (work.mend(each) ? mends : leaves).add(each));
    Plan plan =
        Planner.plan(
            new Intent(
                work.networks(),
                work.bridges(),
                managers,
                Optional.of(Map.of()),
                patience,
                new Intent.Ranges(ranges.reserved(), ranges.pool(), work.restoresFiles),
                gone.accepted()),
            snapshot.seen(),
            Optional.empty());
    // First, since a dead voter weakens quorum and a dead endpoint keeps a bridge from going.
    return new Repair(
        plan.with(
            Stream.concat(work.removals.stream(), plan.changes().stream()).toList(), List.of()),
        mends,
        leaves);
  }

  /** Returns false if it has no cure. */
  private boolean mend(Reported finding) {
    String subject = finding.subject();
    Optional<Fault> fault = Stream.of(Fault.values()).filter(finding::is).findFirst();
    return fault.isPresent()
        && switch (fault.get()) {
          case NODE_DOWN -> removeRecord(subject, false);
          case DOWN_TWIN, DEAD_VOTER -> removeRecord(subject, true);
          case STALE_ENDPOINT -> removeEndpoint(finding);
          case BROKEN_GWBRIDGE -> rebuild(subject, false);
          case GHOST_NETWORK ->
              clearGhost(subject.replaceFirst("/.*", ""), subject.replaceFirst(".*/", ""));
          case DAEMON_CONFIG_DRIFT -> restoreFile(subject);
          case NODE_WITHOUT_MESH -> joinMesh(subject);
          // The planner lifts every hold that it can.
          case HOLD_LEFT ->
              snapshot.cluster().services().stream()
                  .filter(service -> service.name().equals(subject))
                  .anyMatch(
                      service ->
                          KeptHold.of(service)
                              .filter(
                                  kept ->
                                      kept.canBeLifted(
                                          service, snapshot.cluster().tasksOf(service)))
                              .isPresent());
          default -> false;
        };
  }

  /** A node that is merely down may come back, however long it has been away. */
  private boolean removeRecord(String id, boolean isLeftover) {
    List<PlannedChange> changes =
        gone.deadFor(
            Duration.ZERO,
            node -> node.id().equals(id) && gone.accepted().contains(GoneNodes.idOf(node)));
    return removals.addAll(
        changes.isEmpty() && isLeftover
            ? gone.deadFor(PrunePlanner.USUAL_AGE, node -> node.id().equals(id))
            : changes);
  }

  private boolean removeEndpoint(Reported finding) {
    Optional<String> name = finding.nodeId().flatMap(this::hostOf);
    if (name.isEmpty()) {
      return false;
    }
    HostSurvey host = snapshot.host(name.get());
    Endpoint endpoint = finding.endpoint().orElseThrow();
    PrunePlanner planner = new PrunePlanner(true);
    finding
        .networkId()
        .flatMap(host.node()::network)
        .ifPresent(
            network ->
                planner.judgeEndpoint(
                    "",
                    host.node().hostname(),
                    new Orphans.Orphan(
                        network.id(),
                        network.spec().name(),
                        endpoint,
                        new Orphans(host.containers()).namesake(endpoint))));
    return removals.addAll(
        planner.plan().changes().stream()
            .map(
                planned ->
                    new PlannedChange(
                        planned.change(), planned.steps(), name.get(), Optional.empty(), false))
            .toList());
  }

  /**
   * The planner knows the ghost of an ingress network. Any other needs the restart to be forced.
   */
  private boolean clearGhost(String nodeId, String networkId) {
    return rebuild(
        nodeId,
        hostOf(nodeId)
            .flatMap(name -> snapshot.host(name).node().network(networkId))
            .filter(ghost -> !ghost.spec().ingress())
            .isPresent());
  }

  private boolean restoreFile(String nodeId) {
    boolean can = canRestoreFiles && rebuild(nodeId, false);
    restoresFiles |= can;
    return can;
  }

  private boolean rebuild(String nodeId, boolean isForced) {
    hostOf(nodeId).ifPresent(name -> isForcedByHost.merge(name, isForced, Boolean::logicalOr));
    return hostOf(nodeId).isPresent();
  }

  private boolean joinMesh(String nodeId) {
    List<Subnet> subnets = snapshot.ingress().map(NetworkSpec::subnets).orElse(List.of());
    boolean can =
        hostOf(nodeId).flatMap(name -> snapshot.host(name).node().clashWith(subnets)).isEmpty();
    joinsMesh |= can;
    return can;
  }

  private Optional<String> hostOf(String nodeId) {
    return snapshot.hosts().keySet().stream()
        .filter(name -> snapshot.host(name).node().key().equals(nodeId))
        .findFirst();
  }

  private List<NetworkIntent> networks() {
    return snapshot
        .ingress()
        .filter(unused -> joinsMesh)
        .map(
            spec ->
                NetworkIntent.ingress(
                    DesiredSettings.keeping(spec), false, Strategy.REFUSE, List.of()))
        .stream()
        .toList();
  }

  private List<BridgeIntent> bridges() {
    List<BridgeIntent> bridges = new ArrayList<>();
    isForcedByHost.forEach(
        (name, isForced) -> {
          BridgeIntent.Rules own = snapshot.host(name).rules();
          bridges.add(
              snapshot.intentFor(
                  name,
                  DesiredSettings.keeping(Diagnosis.DEFAULT),
                  new BridgeIntent.Rules(
                      isForced,
                      own.method(),
                      own.restartsContainers(),
                      own.allowsDowntime(),
                      own.keepsPorts(),
                      List.of(),
                      own.addresses()),
                  Optional.empty()));
        });
    return bridges;
  }
}
