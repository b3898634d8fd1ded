package swarmwright.gwbridge;

import java.util.Set;
import swarmwright.plan.Obstacles;
import swarmwright.plan.StepContext;
import swarmwright.plan.StepKind;
import swarmwright.protocol.Code;
import swarmwright.protocol.ErrorCode;

/** The steps of a rebuild on the node itself. {@link RebuildProcedure} puts them in order. */
public sealed interface BridgeStep extends StepKind {
  record StartDaemon() implements BridgeStep, NotUndone {
    @Override
    public void perform(StepContext context) {
      new DaemonRestart(context).revive();
    }
  }

  record StopContainers(Set<String> ids) implements BridgeStep {
    @Override
    public void perform(StepContext context) {
      new StandaloneContainers(context).stop(ids);
    }
  }

  record RebuildBridge() implements BridgeStep, TakesApart {
    @Override
    public void perform(StepContext context) {
      new BridgeSwap(context).replace();
    }

    @Override
    public void guard(StepContext context, Obstacles obstacles) {
      obstacles.addIf(
          !context.change(Rebuild.class).isDisruptive()
              && context
                  .read("the node's state", context.observer()::own)
                  .gwbridge()
                  .filter(bridge -> !bridge.endpoints().isEmpty())
                  .isPresent(),
          ErrorCode.STALE_PLAN,
          "The bridge has come into use since the plan was made. Run this again");
    }
  }

  record EditDaemonConfig() implements BridgeStep, TakesApart {
    @Override
    public void perform(StepContext context) {
      DaemonEdit edit = context.change(Rebuild.class).daemon().orElseThrow();
      DaemonOptions.daemonFile(context).write(edit.after(), edit.addresses());
    }
  }

  record EditSwarmPool() implements BridgeStep, TakesApart {
    @Override
    public void perform(StepContext context) {
      PoolEdit edit =
          context.change(Rebuild.class).daemon().flatMap(DaemonEdit::swarmPool).orElseThrow();
      PoolEdit.fileOf(context).write(edit.after());
    }
  }

  /** An undo needs a running daemon. The two failures named here leave it running. */
  record RestartDaemon() implements BridgeStep, TakesApart {
    @Override
    public void perform(StepContext context) {
      new DaemonRestart(context).restart();
    }

    @Override
    public boolean canBeUndone(boolean isTakenApart, Code cause) {
      return !isTakenApart
          || cause == ErrorCode.DAEMON_CONFIG_REJECTED
          || cause == ErrorCode.RESTART_COMMAND_UNUSABLE;
    }
  }

  record VerifyBridge() implements BridgeStep, Check {
    @Override
    public void perform(StepContext context) {
      new BridgeSwap(context).verify();
    }
  }

  record AdoptNode() implements BridgeStep, NotUndone {
    @Override
    public void perform(StepContext context) {
      new BridgeSwap(context).adopt();
    }
  }

  record StartContainers(Set<String> ids) implements BridgeStep, NotUndone, EndsOutage {
    @Override
    public void perform(StepContext context) {
      new StandaloneContainers(context).start(ids);
    }
  }
}
