package swarmwright.nodes;

import java.util.List;
import java.util.Optional;
import swarmwright.address.HostPort;
import swarmwright.docker.Availability;
import swarmwright.docker.Endpoint;
import swarmwright.docker.Role;
import swarmwright.docker.Swarm;
import swarmwright.network.NodeGuards;
import swarmwright.plan.Notes;
import swarmwright.plan.Obstacles;
import swarmwright.plan.StepContext;
import swarmwright.plan.StepKind;
import swarmwright.protocol.Code;
import swarmwright.protocol.ErrorCode;

/**
 * The steps that change a node's availability, role or membership, or remove what a dead one has
 * left.
 */
public sealed interface NodeStep extends StepKind {
  /** Once the node has been changed, an undo needs this same drain, and would fail too. */
  record DrainNode() implements NodeStep, Drains {
    @Override
    public void start(StepContext context) {
      new DrainSteps(context).start();
    }

    @Override
    public void perform(StepContext context) {

      new DrainSteps(context).drain();
    }

    @Override
    public Optional<String> proof(Notes notes) {
      return TaskMoves.describe(notes);
    }

    @Override
    public boolean canBeUndone(boolean isTakenApart, Code cause) {
      return !isTakenApart;
    }
  }

  record ReopenNode(boolean awaitsNode) implements NodeStep, NotUndone, EndsOutage {
    @Override
    public void perform(StepContext context) {
      new DrainSteps(context).reopen(awaitsNode);
    }
  }

  record PromoteNode(String nodeId) implements NodeStep {
    @Override
    public void perform(StepContext context) {
      new NodeRecords(context).promote(nodeId);
    }
  }

  record DemoteNode(String nodeId) implements NodeStep {
    @Override
    public void perform(StepContext context) {
      new NodeRecords(context).demoteWithoutLock(nodeId);
    }

    @Override
    public void guard(StepContext context, Obstacles obstacles) {
      if (context.observer().hasManager()) {
        NodeGuards.checkQuorum(
            context.listNodes(),
            nodeId,
            true,
            context.change().nodeIds().isEmpty() ? ErrorCode.NO_QUORUM : ErrorCode.QUORUM_AT_RISK,
            obstacles);
      }
    }

    @Override
    public boolean canBeUndone(boolean isTakenApart, Code cause) {
      return !isTakenApart;
    }
  }

  record InitSwarm(Swarm.Addresses addresses, Swarm.Settings settings, Availability availability)
      implements NodeStep {
    @Override
    public void perform(StepContext context) {
      new MembershipSteps(context).init(this);
    }
  }

  record JoinSwarm(
      List<HostPort> remotes, Swarm.Addresses addresses, Availability availability, Role role)
      implements NodeStep, Joins {
    @Override
    public void perform(StepContext context) {
      new MembershipSteps(context).join(this);
    }
  }

  /** Without {@code erases}, it waits until the daemon knows that it is no manager. */
  record LeaveSwarm(boolean erases) implements NodeStep, TakesApart {
    @Override
    public void perform(StepContext context) {
      new MembershipSteps(context).leave(erases);
    }
  }

  record UnlockSwarm() implements NodeStep {
    @Override
    public void perform(StepContext context) {
      new MembershipSteps(context).unlock();
    }
  }

  record VerifyMember(Optional<Role> role) implements NodeStep, Check {
    @Override
    public void perform(StepContext context) {
      new MemberCheck(context).verifyMember(role);
    }
  }

  record MeshMember() implements NodeStep {
    @Override
    public void perform(StepContext context) {
      new MemberCheck(context).mesh();
    }
  }

  record VerifyMesh() implements NodeStep, Check {
    @Override
    public void perform(StepContext context) {
      new MemberCheck(context).verifyMesh();
    }
  }

  record RetirePredecessors() implements NodeStep, NotUndone {
    @Override
    public void perform(StepContext context) {
      new NodeRecords(context).retirePredecessors();
    }
  }

  record ConfirmDead(String nodeId, long minAgeSeconds) implements NodeStep, Check {
    @Override
    public void perform(StepContext context) {
      new NodeRecords(context).confirmDead(this);
    }
  }

  record RemoveNode(String nodeId, boolean force) implements NodeStep, NotUndone {
    @Override
    public void perform(StepContext context) {
      new NodeRecords(context).remove(nodeId, force);
    }
  }

  record RemoveEndpoint(String dockerHost, String networkId, Endpoint endpoint)
      implements NodeStep {
    @Override
    public void perform(StepContext context) {
      EndpointRemoval.remove(context, this);
    }
  }
}
