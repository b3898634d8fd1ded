package swarmwright.gwbridge;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.node.Outcome;
import swarmwright.node.Settings;
import swarmwright.plan.Lock;
import swarmwright.plan.Operation;
import swarmwright.plan.Run;
import swarmwright.protocol.Args;
import swarmwright.protocol.Option;

/** The module {@code swarm_gwbridge}. Settings that are left out are kept. */
public final class SwarmGwbridge implements Operation {
  @Override
  public String name() {
    return "swarm_gwbridge";
  }

  @Override
  public List<Option<?>> options() {
    List<Option<?>> own =
        List.of(
            GwbridgeOptions.STRATEGY,
            GwbridgeOptions.ADVERTISE_ADDR,
            GwbridgeOptions.LISTEN_ADDR,
            GwbridgeOptions.DATA_PATH_ADDR,
            Run.WAIT_TIMEOUT,
            GwbridgeOptions.STAGE,
            Lock.RUN_ID,
            GwbridgeOptions.NODE_ID,
            GwbridgeOptions.INGRESS_ID,
            GwbridgeOptions.JOIN_TOKEN);
    return Stream.of(Settings.OPTIONS, GwbridgeOptions.REBUILD, own).flatMap(List::stream).toList();
  }

  @Override
  public void perform(Run run) {
    Args args = run.args();
    Method method = args.get(GwbridgeOptions.STRATEGY);
    Stage stage = args.get(GwbridgeOptions.STAGE);
    switch (stage) {
      case DRAIN -> new ManagerStages(run, method).drain();
      case RESTORE -> new ManagerStages(run, method).restore();
      default -> {
        Outcome outcome =
            new Rebuilder(run, method, stage)
                .converge(
                    (current, obstacles) ->
                        Optional.of(
                            Settings.apply(args, current.orElse(Diagnosis.DEFAULT), obstacles)),
                    args.get(Settings.FORCE));
        run.result().put("gwbridge", Settings.describe(outcome.after()));
        run.diff(Settings.describe(outcome.before()), Settings.describe(outcome.after()));
      }
    }
  }
}
