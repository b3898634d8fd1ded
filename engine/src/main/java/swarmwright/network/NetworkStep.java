package swarmwright.network;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import swarmwright.docker.NetworkSpec;
import swarmwright.observe.Observer;
import swarmwright.plan.Obstacles;
import swarmwright.plan.StepContext;
import swarmwright.plan.StepKind;
import swarmwright.protocol.Code;
import swarmwright.services.NetworkChange;
import swarmwright.services.SavedContainer;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Member;
import swarmwright.swarm.NetworkRef;

/** The steps of a change of networks. {@link NetworkProcedure} puts them in order. */
public sealed interface NetworkStep extends StepKind {
  /**
   * A worker cannot list the swarm's networks, so only an attempt shows whether there is one of
   * this name.
   */
  record TryOverlay(String name, String containerId) implements NetworkStep {
    @Override
    public void perform(StepContext context) {
      new ContainerSteps(context).tryOverlay(this);
    }
  }

  record DisconnectContainers(NetworkRef network, List<SavedContainer> containers)
      implements NetworkStep {
    @Override
    public void perform(StepContext context) {
      new ContainerSteps(context).disconnect(this);
    }

    @Override
    public Optional<StepKind> shareOf(Member node, Supplier<ClusterState> swarm) {
      return on(node, containers).map(onNode -> new DisconnectContainers(network, onNode));
    }
  }

  record StopSlowServices() implements NetworkStep {
    @Override
    public void perform(StepContext context) {
      new DetachSteps(context).stopSlow();
    }
  }

  /**
   * With {@code onlyHalves}, it begins the updates that wait for the nodes to switch to a detour.
   */
  record DetachServices(boolean onlyHalves) implements NetworkStep {
    @Override
    public void perform(StepContext context) {
      new DetachSteps(context).detach(onlyHalves);
    }
  }

  record AwaitDetached() implements NetworkStep {
    @Override
    public void perform(StepContext context) {
      new DetachSteps(context).awaitDetached();
    }
  }

  record AwaitReleased() implements NetworkStep, Check {
    @Override
    public void perform(StepContext context) {
      ReleaseCheck.awaitReleased(context.observer(), context.change(NetworkChange.class).oldIds());
    }
  }

  record RemoveNetwork(NetworkRef network, String networkId) implements NetworkStep {
    @Override
    public void perform(StepContext context) {
      new NetworkSwap(context).remove(network, networkId);
    }

    @Override
    public void guard(StepContext context, Obstacles obstacles) {
      NetworkChange change = context.change(NetworkChange.class);
      if (change.takesLock() && change.needsJournal() && !context.isUndoing()) {
        SwarmNetworkGuards.checkWayBack(
            change,
            context.observer().cluster(Observer.Depth.NETWORKS_AND_NODES),
            Set.copyOf(change.oldIds()),
            obstacles);
      }
    }
  }

  record CreateNetwork(NetworkRef network, NetworkSpec spec) implements NetworkStep {
    @Override
    public void perform(StepContext context) {
      new NetworkSwap(context).create(network, spec);
    }
  }

  record ConnectContainers(NetworkRef network, List<SavedContainer> containers)
      implements NetworkStep, EndsOutage {
    @Override
    public void perform(StepContext context) {
      new ContainerSteps(context).connect(this);
    }

    @Override
    public Optional<StepKind> shareOf(Member node, Supplier<ClusterState> swarm) {
      return on(node, containers).map(onNode -> new ConnectContainers(network, onNode));
    }
  }

  /** With {@code isAfterDetour}, it ends the updates that waited for the nodes to switch back. */
  record AttachServices(boolean isAfterDetour) implements NetworkStep {
    @Override
    public void perform(StepContext context) {
      new AttachSteps(context).attach(isAfterDetour);
    }

    @Override
    public boolean canBeUndone(boolean isTakenApart, Code cause) {
      return !isAfterDetour;
    }
  }

  record AwaitTasks(boolean isAfterDetour) implements NetworkStep, EndsOutage {
    @Override
    public void perform(StepContext context) {
      new AttachSteps(context).awaitTasks(isAfterDetour);
    }

    @Override
    public boolean canBeUndone(boolean isTakenApart, Code cause) {
      return !isAfterDetour;
    }
  }

  record SettleServices() implements NetworkStep, NotUndone {
    @Override
    public void perform(StepContext context) {
      new AttachSteps(context).settle();
    }
  }

  record VerifyNetwork() implements NetworkStep, NotUndone {
    @Override
    public void perform(StepContext context) {
      new NetworkVerification(context).verify();
    }
  }

  private static Optional<List<SavedContainer>> on(Member node, List<SavedContainer> containers) {
    return Optional.of(containers.stream().filter(each -> each.nodeId().equals(node.id())).toList())
        .filter(onNode -> !onNode.isEmpty());
  }
}
