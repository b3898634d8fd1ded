package swarmwright.detour;

import java.util.List;
import swarmwright.plan.StepContext;
import swarmwright.plan.StepKind;
import swarmwright.protocol.ErrorCode;
import swarmwright.protocol.Failure;

/** The steps of a detour. {@link DetourProcedure} puts them in order. */
public sealed interface DetourStep extends StepKind {
  record CheckSteering() implements DetourStep, Builds {
    @Override
    public void perform(StepContext context) {
      new PortRedirectSteps(context).check();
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

  record SteerPorts() implements DetourStep, Builds {
    @Override
    public void perform(StepContext context) {
      new PortRedirectSteps(context).steer();
    }
  }

  record AwaitFirstTasks() implements DetourStep {
    @Override
    public void perform(StepContext context) {
      FirstTaskWait.await(context);
    }
  }

  record AwaitMeshPorts() implements DetourStep {
    @Override
    public void perform(StepContext context) {
      new PortRedirectSteps(context).awaitMesh();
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
