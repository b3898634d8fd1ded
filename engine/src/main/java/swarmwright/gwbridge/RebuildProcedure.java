package swarmwright.gwbridge;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import swarmwright.address.HostPort;
import swarmwright.detour.DetourProcedure;
import swarmwright.docker.Availability;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Role;
import swarmwright.gwbridge.BridgeStep.AdoptNode;
import swarmwright.gwbridge.BridgeStep.EditDaemonConfig;
import swarmwright.gwbridge.BridgeStep.RebuildBridge;
import swarmwright.gwbridge.BridgeStep.RestartDaemon;
import swarmwright.gwbridge.BridgeStep.StartContainers;
import swarmwright.gwbridge.BridgeStep.StopContainers;
import swarmwright.gwbridge.BridgeStep.VerifyBridge;
import swarmwright.nodes.DrainGuards;
import swarmwright.nodes.NodeStep.DemoteNode;
import swarmwright.nodes.NodeStep.JoinSwarm;
import swarmwright.nodes.NodeStep.LeaveSwarm;
import swarmwright.nodes.NodeStep.ReopenNode;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Step;
import swarmwright.protocol.Words;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Diagnosis;
import swarmwright.swarm.NodeState;

/** The steps of a rebuild: take the node out of service, work on it, and put it back. */
final class RebuildProcedure {
  private RebuildProcedure() {}

  static List<Step> takeOut(Rebuild rebuild, ClusterState cluster) {
    List<Step> steps = new ArrayList<>();
    steps.add(
        DrainGuards.step(
            cluster,
            rebuild.currentId(),
            "Drain " + rebuild.hostname() + ", and wait until its tasks run elsewhere"));
    if (rebuild.method() == Rebuild.Method.REJOIN
        && rebuild.drain().orElseThrow().spec().role() == Role.MANAGER) {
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
    boolean isInPlace = bridge.transition().isMetBy(now.node().gwbridge());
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
                      .transition()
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
                      Availability.DRAIN,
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
    steps.addAll(DetourProcedure.dismantle(rebuild));
    return steps;
  }

  /**
   * The same procedure, aimed at the old bridge. {@code node} is how the node stands, if it has
   * been taken apart. With no old bridge, Docker's own comes back.
   */
  static PlannedChange undo(PlannedChange part, Rebuild change, Optional<Diagnosis> node) {
    Optional<NodeState> now = node.map(Diagnosis::node);
    Rebuild back =
        change
            .seenAs(now.map(NodeState::id).orElse(""))
            .with(change.drain(), change.bridge().map(bridge -> turnedBack(bridge, now)));
    return part.with(
        back,
        Stream.concat(
                node.stream().flatMap(seen -> onNode(back, seen, List.of()).stream()),
                putBack(back).stream())
            .toList());
  }

  private static Rebuild.Bridge turnedBack(Rebuild.Bridge bridge, Optional<NodeState> node) {
    NetworkTransition transition = bridge.transition();
    Optional<NetworkSpec> old =
        transition
            .from()
            .or(() -> Optional.of(Diagnosis.DEFAULT).filter(unused -> bridge.disruptive()));
    // Until its next restart, the daemon would give the old bridge the new default MTU.
    if (bridge
        .daemon()
        .filter(
            edit ->
                !edit.after().defaultMtus().equals(edit.before().defaultMtus())
                    && node.filter(edit::isLoadedBy).isPresent())
        .isPresent()) {
      old = old.map(spec -> spec.withMtu(spec.mtu()));
    }
    NetworkTransition back =
        new NetworkTransition(transition.oldId(), old, transition.to())
            .turnedBack(node.flatMap(NodeState::gwbridge));
    return bridge
        .with(back, bridge.containers())
        .with(bridge.daemon().flatMap(edit -> node.map(edit::turnedBack)));
  }
}
