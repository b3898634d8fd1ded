package swarmwright.gwbridge;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.detour.DetourGuards;
import swarmwright.docker.Node;
import swarmwright.network.NodeGuards;
import swarmwright.nodes.BatchGuards;
import swarmwright.nodes.DrainGuards;
import swarmwright.observe.Observer;
import swarmwright.plan.Change;
import swarmwright.plan.ChangeType;
import swarmwright.plan.Obstacles;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.StepContext;
import swarmwright.plan.StepKind;
import swarmwright.protocol.ErrorCode;
import swarmwright.safety.SafetyChecks;
import swarmwright.services.Drain;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Diagnosis;
import swarmwright.swarm.NodeState;

/** How the runner reviews, guards and undoes a rebuild. */
public final class RebuildType implements ChangeType {
  @Override
  public boolean handles(Change change) {
    return change instanceof Rebuild;
  }

  @Override
  public PlannedChange review(
      PlannedChange planned, Observer observer, Duration patience, Obstacles obstacles) {
    Rebuild rebuild = (Rebuild) planned.change();
    // A rejoin concerns any service that names the node, and a detour any that has a port.
    ClusterState cluster =
        planned
            .safety()
            .applyTo(
                rebuild.leavesSwarm() || rebuild.redirect().isPresent()
                    ? observer.cluster(Observer.Depth.EVERYTHING)
                    : observer.clusterAround(rebuild.firstId()));
    DrainGuards.Rules rules =
        new DrainGuards.Rules(
            rebuild.leavesSwarm(), rebuild.drain().orElseThrow().allowsDowntime(), patience);
    Optional<Drain> drain =
        cluster
            .node(rebuild.firstId())
            .map(node -> DrainGuards.forRebuild(cluster, node, rules, obstacles));
    obstacles.addIf(
        drain.isEmpty(),
        ErrorCode.FOREIGN_NODE,
        "The swarm no longer has node " + rebuild.firstId());
    Rebuild drained = rebuild.with(drain, rebuild.bridge());
    PlannedChange reviewed =
        planned.with(
            rebuild
                .redirect()
                .flatMap(unused -> DetourGuards.keepPorts(drained, cluster, obstacles))
                .map(drained::keeping)
                .orElse(drained),
            planned.steps());
    if (drain.isPresent()) {
      SafetyChecks.checkServices(reviewed, cluster, patience, obstacles);
    }
    return reviewed;
  }

  /**
   * Once the node has been changed it must be finished, so its containers are no longer checked.
   */
  @Override
  public void guard(
      PlannedChange planned, StepKind kind, StepContext context, Obstacles obstacles) {
    Rebuild rebuild = (Rebuild) planned.change();
    if (!rebuild.isDisruptive()
        || !(kind instanceof StepKind.TakesApart || kind instanceof BridgeStep.StopContainers)) {
      return;
    }
    NodeState node = context.read("the node's state", context.observer()::own);
    if (node.manager() && !rebuild.leavesSwarm()) {
      NodeGuards.checkQuorum(
          context.listNodes(), node.id(), false, ErrorCode.QUORUM_AT_RISK, obstacles);
    }
    if (!planned.isTakenApart()) {
      BridgeGuards.checkContainers(
          rebuild,
          context.read("the containers", () -> BridgeSurveyor.containers(context.node(), node)),
          obstacles);
    }
  }

  @Override
  public boolean needsDiagnosis(PlannedChange planned) {
    return planned.isTakenApart();
  }

  @Override
  public Optional<PlannedChange> undo(
      PlannedChange planned, Observer observer, Optional<Diagnosis> node) {
    return Optional.of(RebuildProcedure.undo(planned, (Rebuild) planned.change(), node));
  }

  @Override
  public Optional<Change> fromFormatOne(String operation, JsonNode work) {
    return operation.equals("replace-network")
        ? Optional.empty()
        : Optional.of(RebuildFormatOne.read(work));
  }

  @Override
  public boolean canOverlapDrains(PlannedChange planned, Observer observer) {
    String nodeId = ((Rebuild) planned.change()).firstId();
    return BatchGuards.canOverlap(planned.safety().applyTo(observer.clusterAround(nodeId)), nodeId);
  }

  @Override
  public boolean canJoinBatch(PlannedChange planned, Observer observer) {
    String nodeId = ((Rebuild) planned.change()).firstId();
    return BatchGuards.canJoin(planned.safety().applyTo(observer.clusterAround(nodeId)), nodeId);
  }

  /** A node that is about to be rebuilt too cannot serve this one's ports. */
  @Override
  public PlannedChange withinBatch(PlannedChange planned, Set<String> nodeIds, Observer observer) {
    Rebuild rebuild = (Rebuild) planned.change();
    if (rebuild.redirect().isEmpty()) {
      return planned;
    }
    List<String> peers = new ArrayList<>(rebuild.redirect().get().peers());
    observer.cluster(Observer.Depth.NETWORKS_AND_NODES).nodes().stream()
        .filter(node -> nodeIds.contains(node.id()))
        .map(Node::reachedAt)
        .forEach(peers::remove);
    return planned.with(
        rebuild.keeping(rebuild.redirect().get().withPeers(peers)), planned.steps());
  }
}
