package swarmwright.planner;

import static swarmwright.protocol.ErrorCode.FOREIGN_NODE;
import static swarmwright.protocol.ErrorCode.MANAGER_NEEDED;
import static swarmwright.protocol.ErrorCode.OTHER_WORK_UNFINISHED;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import swarmwright.address.HostPort;
import swarmwright.cluster.BridgeSurvey;
import swarmwright.cluster.ClusterState;
import swarmwright.cluster.Diagnosis;
import swarmwright.cluster.Observation;
import swarmwright.cluster.Role;
import swarmwright.docker.Network;
import swarmwright.docker.Node;
import swarmwright.plan.Act.AdoptNode;
import swarmwright.plan.Act.DemoteNode;
import swarmwright.plan.Act.EditDaemonConfig;
import swarmwright.plan.Act.JoinSwarm;
import swarmwright.plan.Act.LeaveSwarm;
import swarmwright.plan.Act.RebuildBridge;
import swarmwright.plan.Act.ReopenNode;
import swarmwright.plan.Act.RestartDaemon;
import swarmwright.plan.Act.StartContainers;
import swarmwright.plan.Act.StopContainers;
import swarmwright.plan.Act.VerifyBridge;
import swarmwright.plan.Change;
import swarmwright.plan.Fingerprint;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Part;
import swarmwright.plan.Plan;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Step;
import swarmwright.plan.Unfinished;
import swarmwright.protocol.Words;
import swarmwright.safety.SafetyChecks;
import swarmwright.safety.Ties;

/** The steps of a rebuild: take the node out of service, work on it, and put it back. */
public final class RebuildSteps {
  private RebuildSteps() {}

  /** The drain and its guards alone, for a caller that goes by stages. */
  public static Plan drainOnly(
      Observation now,
      String nodeId,
      DrainGuards.Rules rules,
      Set<String> accepted,
      Optional<Unfinished> journal) {
    Observation seen = Ties.in(now, accepted);
    Obstacles obstacles = new Obstacles();
    Optional<Node> node = seen.cluster().flatMap(cluster -> cluster.node(nodeId));
    Optional<Rebuild> begun =
        journal
            .map(Unfinished::change)
            .filter(change -> change instanceof Rebuild own && own.firstId().equals(nodeId))
            .map(Rebuild.class::cast);
    if (seen.cluster().isEmpty()) {
      NodeGuards.explainNoCluster(seen, obstacles);
    }
    journal
        .filter(unused -> begun.isEmpty())
        .ifPresent(other -> obstacles.add(OTHER_WORK_UNFINISHED, other.advice()));
    boolean rejoins = rules.method() == Rebuild.Method.REJOIN;
    obstacles.addIf(
        seen.cluster().isPresent() && node.isEmpty() && !rejoins,
        FOREIGN_NODE,
        "The swarm of " + seen.info().hostname() + " has no node " + nodeId);
    obstacles.addIf(
        rejoins && seen.info().nodeId().equals(nodeId) && seen.info().managers().size() > 1,
        MANAGER_NEEDED,
        "A manager cannot see its own rejoin through. Use another manager");
    Optional<Rebuild> change =
        begun
            .map(
                own ->
                    own.with(
                        own.drain()
                            .map(
                                drain ->
                                    DrainGuards.resumed(
                                        drain,
                                        seen.cluster().orElseThrow(),
                                        own.currentId(),
                                        rules,
                                        obstacles)),
                        own.bridge()))
            .or(
                () ->
                    node.map(
                        found ->
                            new Rebuild(
                                rules.method(),
                                List.of(nodeId),
                                found.name(),
                                Optional.of(
                                    DrainGuards.forRebuild(
                                        seen.cluster().orElseThrow(), found, rules, obstacles)),
                                Optional.empty())));
    List<Part> parts =
        change.stream()
            .map(
                rebuild ->
                    new Part(
                        rebuild,
                        Stream.concat(
                                takeOut(rebuild, seen.cluster().orElseThrow()).stream(),
                                putBack(rebuild).stream())
                            .toList(),
                        "",
                        begun.map(Change.class::cast),
                        begun.isPresent()))
            .toList();
    SafetyChecks.check(
        parts, seen, part -> seen.own(), List.of(), accepted, rules.patience(), obstacles);
    obstacles.refuseIfAny(
        "rebuild " + Network.GWBRIDGE + " on " + node.map(Node::name).orElse(nodeId));
    return new Plan(
        Fingerprint.NONE,
        Ties.record(parts, seen, accepted),
        obstacles.warnings(),
        obstacles.verdicts());
  }

  static List<Step> takeOut(Rebuild rebuild, ClusterState cluster) {
    List<Step> steps = new ArrayList<>();
    steps.add(
        DrainGuards.step(
            cluster,
            rebuild.currentId(),
            "Drain " + rebuild.hostname() + ", and wait until its tasks run elsewhere"));
    if (rebuild.method() == Rebuild.Method.REJOIN
        && rebuild.drain().orElseThrow().spec().role().equals("manager")) {
      steps.add(
          Step.onManager(new DemoteNode(rebuild.currentId()), "Demote " + rebuild.hostname()));
    }
    return steps;
  }

  /**
   * What is left to do on the node, as it stands. {@code running} are its standalone containers.
   */
  static List<Step> onNode(Rebuild rebuild, Diagnosis now, List<BridgeSurvey.Standalone> running) {
    Rebuild.Bridge bridge = rebuild.bridge().orElseThrow();
    String name = rebuild.hostname();
    boolean isInPlace = bridge.swap().isMetBy(now.node().gwbridge());
    boolean disrupts = bridge.disruptive() && !bridge.isDoneOn(now);
    boolean rejoins = rebuild.method() == Rebuild.Method.REJOIN;
    List<Step> steps = new ArrayList<>();
    Map<String, String> stopping = new TreeMap<>(bridge.containers());
    running.stream()
        .filter(BridgeSurvey.Standalone::isOnHostNetwork)
        .forEach(each -> stopping.remove(each.id()));
    if (disrupts && !stopping.isEmpty()) {
      List<String> names = stopping.values().stream().sorted().toList();
      steps.add(
          Step.onNode(
                  new StopContainers(stopping.keySet()),
                  "Stop the standalone " + Words.named("container", names))
              .interrupting(names));
    }
    if (disrupts
        && rejoins
        && !now.node().id().isEmpty()
        && (now.node().id().equals(rebuild.firstId()) || !isInPlace)) {
      steps.add(Step.onNode(new LeaveSwarm(false), "Take " + name + " out of the swarm"));
    }
    if (!isInPlace) {
      steps.add(
          Step.onNode(
              new RebuildBridge(),
              bridge
                      .swap()
                      .to()
                      .map(wanted -> "Rebuild the bridge of " + name + " as " + wanted.brief())
                      .orElse("Remove the bridge of " + name)
                  + (bridge.disruptive() ? "" : "; nothing is attached to it")));
    }
    bridge
        .daemon()
        .ifPresent(
            edit ->
                steps.add(
                    Step.onNode(
                        new EditDaemonConfig(),
                        "Set " + edit.describe() + " in the daemon.json of " + name)));
    if (disrupts) {
      steps.add(
          rejoins
              ? Step.onNode(
                  new JoinSwarm(
                      HostPort.parseAll(bridge.managers()),
                      bridge.addresses(),
                      "drain",
                      Role.WORKER),
                  "Join " + name + " to the swarm again, drained")
              : Step.onNode(new RestartDaemon(), "Restart the Docker daemon of " + name));
    }
    steps.add(
        Step.onNode(
            new VerifyBridge(),
            "Verify the bridge"
                + (bridge.disruptive() ? " and the routing mesh" : "")
                + " on "
                + name));
    return steps;
  }

  public static List<Step> putBack(Rebuild rebuild) {
    List<Step> steps = new ArrayList<>();
    boolean rejoins = rebuild.method() == Rebuild.Method.REJOIN;
    rebuild
        .drain()
        .ifPresent(
            drain -> {
              if (rejoins) {
                steps.add(
                    Step.onManager(
                        new AdoptNode(),
                        "Give "
                            + rebuild.hostname()
                            + " its role and labels back, and remove its old record"));
              }
              steps.add(
                  Step.onManager(
                      new ReopenNode(true),
                      "Set "
                          + rebuild.hostname()
                          + " back to "
                          + drain.spec().availability()
                          + ", and wait until the services are whole"));
            });
    // Last, since a drained node cannot attach a container to an overlay.
    rebuild
        .bridge()
        .filter(bridge -> !bridge.containers().isEmpty())
        .ifPresent(
            bridge ->
                steps.add(
                    Step.onNode(
                        new StartContainers(bridge.containers().keySet()),
                        "Start the standalone "
                            + Words.named("container", bridge.containerNames())
                            + " again")));
    steps.addAll(DetourSteps.dismantle(rebuild));
    return steps;
  }
}
