package swarmwright.planner;


import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import swarmwright.address.HostPort;
import swarmwright.cluster.BridgeSurvey;
import swarmwright.cluster.ClusterState;
import swarmwright.cluster.Diagnosis;
import swarmwright.cluster.Role;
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
import swarmwright.plan.Rebuild;
import swarmwright.plan.Step;
import swarmwright.protocol.Words;

/** The steps of a rebuild: take the node out of service, work on it, and put it back. */
final class RebuildSteps {
  private RebuildSteps() {}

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

  static List<Step> putBack(Rebuild rebuild) {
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
