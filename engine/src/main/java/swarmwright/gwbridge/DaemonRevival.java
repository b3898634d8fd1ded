package swarmwright.gwbridge;

import java.util.List;
import java.util.Optional;
import swarmwright.docker.Network;
import swarmwright.plan.Fingerprint;
import swarmwright.plan.Plan;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Step;
import swarmwright.plan.Unfinished;
import swarmwright.run.Runner;

/**
 * Brings a daemon up before a run surveys it, so that its unfinished rebuild can be planned at all.
 */
public final class DaemonRevival {
  private DaemonRevival() {}

  /**
   * Starts a daemon that an unfinished rebuild has left down or locked. Returns false if it stays
   * so, as it does in check mode.
   */
  public static boolean revive(Runner runner) {
    return revive(runner, runner.observer().daemons().own());
  }

  public static boolean revive(Runner runner, String host) {
    Optional<Unfinished> journal = runner.unfinishedOn(host, Network.GWBRIDGE);
    if (journal.isEmpty() || runner.observer().at(host).isUp()) {
      return true;
    }
    Rebuild begun = (Rebuild) journal.get().change();
    Rebuild rebuild = begun.withoutDrain();
    Step start =
        Step.onNode(
            new BridgeStep.StartDaemon(),
            "Start the Docker daemon of " + rebuild.hostname() + ", and finish its rebuild");
    return runner.runFirst(
        new Plan(
            Fingerprint.NONE,
            List.of(new PlannedChange(rebuild, List.of(start), host, Optional.of(rebuild), true)),
            List.of(journal.get().account() + " The node may be drained.")));
  }
}
