package swarmwright.action;

import static swarmwright.protocol.ErrorCode.NO_QUORUM;
import static swarmwright.protocol.ErrorCode.QUORUM_AT_RISK;
import static swarmwright.protocol.ErrorCode.STALE_PLAN;

import java.util.List;
import java.util.Set;
import swarmwright.cluster.NodeState;
import swarmwright.docker.Node;
import swarmwright.observe.BridgeSurveyor;
import swarmwright.observe.Observer;
import swarmwright.plan.Act;
import swarmwright.plan.Act.AdoptNode;
import swarmwright.plan.Act.AttachServices;
import swarmwright.plan.Act.AwaitDetached;
import swarmwright.plan.Act.AwaitFirstTasks;
import swarmwright.plan.Act.AwaitMesh;
import swarmwright.plan.Act.AwaitMeshPorts;
import swarmwright.plan.Act.AwaitReleased;
import swarmwright.plan.Act.AwaitTasks;
import swarmwright.plan.Act.CheckSteering;
import swarmwright.plan.Act.CollectProbes;
import swarmwright.plan.Act.ConfirmDead;
import swarmwright.plan.Act.ConnectContainers;
import swarmwright.plan.Act.CreateNetwork;
import swarmwright.plan.Act.CreateTransits;
import swarmwright.plan.Act.DemoteNode;
import swarmwright.plan.Act.DetachServices;
import swarmwright.plan.Act.DisconnectContainers;
import swarmwright.plan.Act.DrainNode;
import swarmwright.plan.Act.EditDaemonConfig;
import swarmwright.plan.Act.HoldRange;
import swarmwright.plan.Act.InitSwarm;
import swarmwright.plan.Act.JoinMesh;
import swarmwright.plan.Act.JoinSwarm;
import swarmwright.plan.Act.JoinTransits;
import swarmwright.plan.Act.LeaveSwarm;
import swarmwright.plan.Act.LeaveTransits;
import swarmwright.plan.Act.MeshMember;
import swarmwright.plan.Act.NotePorts;
import swarmwright.plan.Act.PromoteNode;
import swarmwright.plan.Act.ProvePaths;
import swarmwright.plan.Act.ProvePorts;
import swarmwright.plan.Act.RebuildBridge;
import swarmwright.plan.Act.ReleaseRange;
import swarmwright.plan.Act.RemoveEndpoint;
import swarmwright.plan.Act.RemoveNetwork;
import swarmwright.plan.Act.RemoveNode;
import swarmwright.plan.Act.RemoveRelay;
import swarmwright.plan.Act.RemoveTools;
import swarmwright.plan.Act.RemoveTransits;
import swarmwright.plan.Act.ReopenNode;
import swarmwright.plan.Act.RequirePaths;
import swarmwright.plan.Act.RestartDaemon;
import swarmwright.plan.Act.RetirePredecessors;
import swarmwright.plan.Act.ReturnPorts;
import swarmwright.plan.Act.SendProbes;
import swarmwright.plan.Act.SettleServices;
import swarmwright.plan.Act.StartContainers;
import swarmwright.plan.Act.StartDaemon;
import swarmwright.plan.Act.StartRelay;
import swarmwright.plan.Act.SteerPorts;
import swarmwright.plan.Act.StopContainers;
import swarmwright.plan.Act.StopSlowServices;
import swarmwright.plan.Act.TryOverlay;
import swarmwright.plan.Act.UnlockSwarm;
import swarmwright.plan.Act.VerifyBridge;
import swarmwright.plan.Act.VerifyMember;
import swarmwright.plan.Act.VerifyMesh;
import swarmwright.plan.Act.VerifyNetwork;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Rebuild;
import swarmwright.planner.BridgeGuards;
import swarmwright.planner.NodeGuards;
import swarmwright.planner.SwarmNetworkGuards;

/** Which code does each kind of step. */
public final class Actions {
  private Actions() {}

  /** A chain of tests, unlike a table, loads only the classes of the steps that a run takes. */
  public static void perform(Act act, Site site) {
    if (act instanceof StopSlowServices) {
      new Detaching(site).stopSlow();
    } else if (act instanceof DetachServices) {
      new Detaching(site).detach();
    } else if (act instanceof AwaitDetached) {
      new Detaching(site).awaitDetached();
    } else if (act instanceof AwaitReleased) {
      Meshing.awaitReleased(site.observer(), site.networkChange().doomedIds());
    } else if (act instanceof DisconnectContainers step) {
      new Connecting(site).disconnect(step);
    } else if (act instanceof TryOverlay step) {
      new Connecting(site).tryOverlay(step);
    } else if (act instanceof RemoveNetwork step) {
      new Swapping(site).remove(step.network(), step.networkId());
    } else if (act instanceof CreateNetwork step) {
      new Swapping(site).create(step.network(), step.spec());
    } else if (act instanceof JoinMesh) {
      new Meshing(site).join();
    } else if (act instanceof ConnectContainers step) {
      new Connecting(site).connect(step);
    } else if (act instanceof AttachServices) {
      new Attaching(site).attach();
    } else if (act instanceof AwaitFirstTasks) {
      new Attaching(site).awaitFirstTasks();
    } else if (act instanceof AwaitMeshPorts) {
      new PortSteering(site).awaitMesh();
    } else if (act instanceof AwaitTasks) {
      new Attaching(site).awaitTasks();
    } else if (act instanceof AwaitMesh) {
      new Meshing(site).awaitMesh();
    } else if (act instanceof SettleServices) {
      new Attaching(site).settle();
    } else if (act instanceof VerifyNetwork) {
      new Verifying(site).verify();
    } else if (act instanceof CheckSteering) {
      new PortSteering(site).check();
    } else if (act instanceof CreateTransits) {
      new Transiting(site).create();
    } else if (act instanceof JoinTransits) {
      new Transiting(site).join();
    } else if (act instanceof StartRelay) {
      new Relaying(site).start();
    } else if (act instanceof SteerPorts) {
      new PortSteering(site).steer();
    } else if (act instanceof ReturnPorts) {
      new PortSteering(site).giveBack();
    } else if (act instanceof RemoveRelay) {
      new Relaying(site).remove();
    } else if (act instanceof LeaveTransits step) {
      new Transiting(site).leave(step.serviceIds());
    } else if (act instanceof RemoveTransits) {
      new Transiting(site).remove();
    } else if (act instanceof RemoveTools) {
      new PortSteering(site).removeTools();
    } else if (act instanceof DrainNode) {
      new Draining(site).drain();
    } else if (act instanceof ReopenNode step) {
      new Draining(site).reopen(step.awaitsNode());
    } else if (act instanceof PromoteNode step) {
      new NodeRecords(site).promote(step.nodeId());
    } else if (act instanceof DemoteNode step) {
      new NodeRecords(site).demote(step.nodeId());
    } else if (act instanceof AdoptNode) {
      new NodeRecords(site).adopt();
    } else if (act instanceof RetirePredecessors) {
      new NodeRecords(site).retirePredecessors();
    } else if (act instanceof ConfirmDead step) {
      new NodeRecords(site).confirmDead(step);
    } else if (act instanceof RemoveNode step) {
      new NodeRecords(site).remove(step.nodeId(), step.force());
    } else if (act instanceof RemoveEndpoint step) {
      new Connecting(site).removeEndpoint(step);
    } else if (act instanceof StopContainers step) {
      new StandaloneContainers(site).stop(step.ids());
    } else if (act instanceof StartContainers step) {
      new StandaloneContainers(site).start(step.ids());
    } else if (act instanceof RebuildBridge) {
      new Rebuilding(site).swap();
    } else if (act instanceof RestartDaemon) {
      new Restarting(site).restart();
    } else if (act instanceof StartDaemon) {
      new Restarting(site).revive();
    } else if (act instanceof EditDaemonConfig) {
      site.access()
          .daemonFile()
          .write(
              site.rebuild().daemon().orElseThrow().after(),
              site.rebuild().daemon().orElseThrow().addresses());
    } else if (act instanceof HoldRange step) {
      new Reserving(site).hold(step.subnet());
    } else if (act instanceof ReleaseRange step) {
      new Reserving(site).release(step.subnet());
    } else if (act instanceof VerifyBridge) {
      new Rebuilding(site).verify();
    } else if (act instanceof InitSwarm step) {
      new Enrolling(site).init(step);
    } else if (act instanceof JoinSwarm step) {
      new Enrolling(site).join(step);
    } else if (act instanceof LeaveSwarm step) {
      new Enrolling(site).leave(step.erases());
    } else if (act instanceof UnlockSwarm) {
      new Enrolling(site).unlock();
    } else if (act instanceof VerifyMember step) {
      new MemberChecking(site).verifyMember(step.role());
    } else if (act instanceof MeshMember) {
      new MemberChecking(site).mesh();
    } else if (act instanceof VerifyMesh) {
      new MemberChecking(site).verifyMesh();
    } else if (act instanceof Act.LiftHolds step) {
      Settling.liftKeptHolds(site, step.serviceIds());
    } else if (act instanceof Act.NoteServers step) {
      new ServerComparison(site).note(step.touched());
    } else if (act instanceof Act.CompareServers step) {
      new ServerComparison(site).compare(step.touched(), step.expected());
    } else if (act instanceof NotePorts step) {
      new Meshing(site).notePorts(step.ports());
    } else if (act instanceof ProvePorts) {
      new Meshing(site).provePorts();
    } else if (act instanceof SendProbes step) {
      new Probing(site).send(step.roster());
    } else if (act instanceof CollectProbes step) {
      new Probing(site).collect(step.roster());
    } else if (act instanceof RequirePaths step) {
      new Probing(site).require(step.roster(), step.reliance());
    } else if (act instanceof ProvePaths step) {
      new Probing(site).prove(step.roster(), step.reliance());
    } else {
      throw new IllegalStateException("no action for " + act);
    }
  }

  /**
   * Asks a step's guards. Minutes may have passed since the plan was made, or a run may have been
   * killed.
   *
   * @param isApart whether the node has been taken apart already, so that only going on can help it
   */
  public static void guard(Act act, Site site, boolean isApart, Obstacles obstacles) {
    Observer observer = site.observer();
    if (act instanceof DemoteNode step && observer.hasManager()) {
      NodeGuards.checkQuorum(
          nodes(site),
          step.nodeId(),
          true,
          site.change() instanceof Rebuild ? QUORUM_AT_RISK : NO_QUORUM,
          obstacles);
    }
    if (act instanceof RemoveNetwork
        && site.change().takesLock()
        && site.change().needsJournal()
        && !site.isUndoing()) {
      SwarmNetworkGuards.checkWayBack(
          site.networkChange(),
          observer.cluster(Observer.Depth.NETWORKS_AND_NODES),
          Set.copyOf(site.networkChange().doomedIds()),
          obstacles);
    }
    if (act instanceof RebuildBridge && !site.rebuild().isDisruptive()) {
      obstacles.addIf(
          site.waiter()
              .read("the node's state", observer::own)
              .gwbridge()
              .filter(bridge -> !bridge.endpoints().isEmpty())
              .isPresent(),
          STALE_PLAN,
          "The bridge has come into use since the plan was made. Run this again");
    }
    if (site.change() instanceof Rebuild rebuild
        && rebuild.isDisruptive()
        && (act instanceof Act.TakesApart || act instanceof StopContainers)) {
      NodeState node = site.waiter().read("the node's state", observer::own);
      if (node.manager() && rebuild.method() == Rebuild.Method.RESTART) {
        NodeGuards.checkQuorum(nodes(site), node.id(), false, QUORUM_AT_RISK, obstacles);
      }
      if (!isApart) {
        BridgeGuards.checkContainers(
            rebuild,
            site.waiter()
                .read("the containers", () -> BridgeSurveyor.containers(site.node(), node)),
            obstacles);
      }
    }
  }

  private static List<Node> nodes(Site site) {
    return site.waiter().read("the list of nodes", site.manager().nodes()::list);
  }
}
