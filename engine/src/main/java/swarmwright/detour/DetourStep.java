package swarmwright.detour;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import swarmwright.json.Word;
import swarmwright.plan.StepContext;
import swarmwright.plan.StepKind;
import swarmwright.protocol.ErrorCode;
import swarmwright.protocol.Failure;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Member;

/** The steps of a detour. {@link DetourProcedure} puts them in order. */
public sealed interface DetourStep extends StepKind {
  record CheckSteering(Depth depth) implements DetourStep, Builds {
    /** How far each node goes. */
    public enum Depth implements Word {
      /** It only loads the image, since a trial follows before any service is touched. */
      IMAGE,
      RULES,
      /** It proves the path, and opens it to trial connections. */
      TRIAL
    }

    @Override
    public void perform(StepContext context) {
      new PortRedirectSteps(context).check(depth);
    }
  }

  record CreateTransits() implements DetourStep, Builds {
    @Override
    public void perform(StepContext context) {
      new TemporaryOverlaySteps(context).create();
    }
  }

  record JoinTransits() implements DetourStep, Builds {
    @Override
    public void perform(StepContext context) {
      new TemporaryOverlaySteps(context).join();
    }
  }

  record StartRelay() implements DetourStep, Builds {
    @Override
    public void perform(StepContext context) {
      new RelaySteps(context).start();
    }
  }

  record AwaitHalves() implements DetourStep, Builds, Check {
    @Override
    public void perform(StepContext context) {
      new FirstTaskWait(context).awaitOnDetour();
    }
  }

  /** Of the node at this address, or else of all. */
  record TryDetour(Optional<String> address) implements DetourStep, Builds, Check {
    @Override
    public void perform(StepContext context) {
      new OutsideProof(context, address).proveDetour();
    }

    @Override
    public Optional<StepKind> shareOf(Member node, Supplier<ClusterState> swarm) {
      return OutsideProof.triedBy(node, swarm.get(), address)
          .map(next -> new TryDetour(Optional.of(next)));
    }
  }

  record SteerPorts() implements DetourStep, Builds {
    @Override
    public void perform(StepContext context) {
      new PortRedirectSteps(context).steer();
    }
  }

  record AwaitFirstTasks() implements DetourStep {
    @Override
    public void perform(StepContext context) {
      new FirstTaskWait(context).awaitOnIngress();
    }
  }

  record AwaitMeshPorts() implements DetourStep {
    @Override
    public void perform(StepContext context) {
      new PortRedirectSteps(context).awaitMesh();
    }
  }

  record TryMesh(Optional<String> address) implements DetourStep, NotUndone, Check {
    @Override
    public void perform(StepContext context) {
      new OutsideProof(context, address).proveMesh();
    }

    @Override
    public Optional<StepKind> shareOf(Member node, Supplier<ClusterState> swarm) {
      return OutsideProof.triedBy(node, swarm.get(), address)
          .map(next -> new TryMesh(Optional.of(next)));
    }
  }

  record ReturnPorts() implements DetourStep, NotUndone {
    @Override
    public void perform(StepContext context) {
      new PortRedirectSteps(context).giveBack();
    }
  }

  record RemoveRelay() implements DetourStep, NotUndone {
    @Override
    public void perform(StepContext context) {
      new RelaySteps(context).remove();
    }
  }

  record LeaveTransits(List<String> serviceIds) implements DetourStep, NotUndone {
    @Override
    public void perform(StepContext context) {
      new TemporaryOverlaySteps(context).leave(serviceIds);
    }
  }

  record RemoveTransits() implements DetourStep, NotUndone {
    @Override
    public void perform(StepContext context) {
      new TemporaryOverlaySteps(context).remove();
    }
  }

  record RemoveTools() implements DetourStep, NotUndone {
    @Override
    public void perform(StepContext context) {
      new PortRedirectSteps(context).removeTools();
    }
  }

  /** A step that builds the detour. */
  interface Builds extends Preparation {
    @Override
    default Failure refusal(String cause) {
      return new Failure(
          ErrorCode.DETOUR_UNUSABLE,
          cause + " The detour was taken down, and no service was touched.");
    }
  }
}
