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

/**
 * Rebuilds the gateway bridge of one node. Docker keeps the ingress sandbox attached to the bridge,
 * and creates it again only when the daemon restarts or the node rejoins. So the procedure is:
 *
 * <ol>
 *   <li>Redirect the node's published ports to a peer, if that was asked for.
 *   <li>Drain the node. Demote it if it is a manager that will rejoin.
 *   <li>Stop its standalone containers. Leave the swarm if it will rejoin.
 *   <li>Replace the bridge, and edit daemon.json.
 *   <li>Restart the daemon or rejoin, and verify the bridge and the routing mesh.
 *   <li>Restore the node's role, labels and availability, start the containers, and end the
 *       redirect.
 * </ol>
 *
 * <p>An unused bridge is only replaced and verified. The node takes tasks again only after it has
 * been verified. Steps whose result is already in place are left out, so the same procedure resumes
 * an interrupted rebuild, and undoes one when it is given the old bridge as its target.
 */
final class RebuildProcedure {
  private RebuildProcedure() {}

  /**
   * {@code isRedirected} says that an earlier run redirected the ports and then changed the node.
   */
  static List<Step> of(
      Rebuild rebuild, BridgeIntent intent, Optional<ClusterState> cluster, boolean isRedirected) {
    List<Step> steps = new ArrayList<>();
    if (rebuild.drain().isPresent() && rebuild.disrupts(intent.diagnosis())) {
      if (!isRedirected) {
        steps.addAll(DetourProcedure.build(rebuild));
      }
      steps.addAll(takeOut(rebuild, cluster.orElseThrow()));
    }
    steps.addAll(onNode(rebuild, intent.diagnosis(), intent.survey().containers()));
    steps.addAll(putBack(rebuild));
    return steps;
  }

  private static List<Step> takeOut(Rebuild rebuild, ClusterState cluster) {
    String id = rebuild.currentId();
    String name = rebuild.hostname();
    Step drain =
        DrainGuards.step(cluster, id, "Drain " + name + ", and wait until its tasks run elsewhere");
    return rebuild.leavesSwarm() && rebuild.drain().orElseThrow().spec().role() == Role.MANAGER
        ? List.of(drain, Step.onManager(new DemoteNode(id), "Demote " + name))
        : List.of(drain);
  }

  /** The steps still needed on the node. {@code running} are its standalone containers. */
  private static List<Step> onNode(
      Rebuild rebuild, Diagnosis now, List<BridgeSurvey.Standalone> running) {
    Rebuild.Bridge bridge = rebuild.bridge().orElseThrow();
    String name = rebuild.hostname();
    boolean isInPlace = bridge.transition().isMetBy(now.node().gwbridge());
    boolean disrupts = bridge.disrupts(now);
    boolean rejoins = rebuild.leavesSwarm();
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
      Optional<String> wanted = bridge.transition().to().map(NetworkSpec::brief);
      String text =
          wanted.isPresent()
              ? "Rebuild the bridge of " + name + " as " + wanted.get()
              : "Remove the bridge of " + name;
      String note = bridge.disruptive() ? "" : "; nothing is attached to it";
      steps.add(Step.onNode(new RebuildBridge(), text + note));
    }
    if (bridge.daemon().filter(DaemonEdit::editsConfig).isPresent()) {
      String text = "Set " + bridge.daemon().get().describe() + " in the daemon.json of " + name;
      steps.add(Step.onNode(new EditDaemonConfig(), text));
    }
    bridge
        .daemon()
        .flatMap(DaemonEdit::swarmPool)
        .map(pool -> "Set the swarm's pool to " + pool.after() + " in the state file of " + name)
        .ifPresent(text -> steps.add(Step.onNode(new BridgeStep.EditSwarmPool(), text)));
    if (disrupts && rejoins) {
      JoinSwarm join =
          new JoinSwarm(
              HostPort.parseAll(bridge.managers()),
              bridge.addresses(),
              Availability.DRAIN,
              Role.WORKER);
      steps.add(Step.onNode(join, "Join " + name + " to the swarm again, drained"));
    } else if (disrupts) {
      steps.add(Step.onNode(new RestartDaemon(), "Restart the Docker daemon of " + name));
    }
    String mesh = bridge.disruptive() ? " and the routing mesh" : "";
    steps.add(Step.onNode(new VerifyBridge(), "Verify the bridge" + mesh + " on " + name));
    return steps;
  }

  private static List<Step> putBack(Rebuild rebuild) {
    List<Step> steps = new ArrayList<>();
    String name = rebuild.hostname();
    if (rebuild.drain().isPresent()) {
      if (rebuild.leavesSwarm()) {
        String text = "Give " + name + " its role and labels back, and remove its old record";
        steps.add(Step.onManager(new AdoptNode(), text));
      }
      String text = "Set " + name + " back to " + rebuild.drain().get().spec().availability();
      steps.add(
          Step.onManager(new ReopenNode(true), text + ", and wait until the services are whole"));
    }
    // Containers start last, because a drained node cannot attach one to an overlay.
    Map<String, String> stopped = rebuild.bridge().map(Rebuild.Bridge::containers).orElse(Map.of());
    if (!stopped.isEmpty()) {
      String names = Words.named("container", rebuild.containerNames());
      steps.add(
          Step.onNode(
              new StartContainers(stopped.keySet()), "Start the standalone " + names + " again"));
    }
    steps.addAll(DetourProcedure.dismantle(rebuild));
    return steps;
  }

  /**
   * Runs the procedure towards the old bridge, or Docker's default if there was none. {@code node}
   * is present if the rebuild has already changed the node.
   */
  static PlannedChange undo(PlannedChange planned, Rebuild change, Optional<Diagnosis> node) {
    Optional<NodeState> now = node.map(Diagnosis::node);
    Rebuild back =
        change
            .seenAs(now.map(NodeState::id).orElse(""))
            .with(change.drain(), change.bridge().map(bridge -> turnedBack(bridge, now)));
    return planned.with(
        back,
        Stream.concat(
                node.stream().flatMap(diagnosis -> onNode(back, diagnosis, List.of()).stream()),
                putBack(back).stream())
            .toList());
  }

  static Rebuild.Bridge turnedBack(Rebuild.Bridge bridge, Optional<NodeState> node) {
    NetworkTransition transition = bridge.transition();
    Optional<NetworkSpec> old =
        transition
            .from()
            .or(() -> Optional.of(Diagnosis.DEFAULT).filter(unused -> bridge.disruptive()));
    // Until its next restart, the daemon would give the old bridge the new default MTU.
    Optional<DaemonEdit> loaded =
        bridge.daemon().filter(edit -> node.filter(edit::isLoadedBy).isPresent());
    if (loaded.isPresent()
        && !loaded.get().after().defaultMtus().equals(loaded.get().before().defaultMtus())) {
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
