package swarmwright.modules;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import swarmwright.gwbridge.BridgeIntent;
import swarmwright.gwbridge.DaemonOptions;
import swarmwright.gwbridge.DaemonRevival;
import swarmwright.gwbridge.Rebuild;
import swarmwright.network.NetworkIntent;
import swarmwright.network.NetworkOptions;
import swarmwright.pipeline.Pipeline;
import swarmwright.protocol.Args;
import swarmwright.protocol.Option;
import swarmwright.renumber.SwarmSnapshot;
import swarmwright.run.RunOptions;
import swarmwright.run.Session;
import swarmwright.services.Strategy;

/**
 * The module {@code swarm_renumber}: the role's plan, carried out by one process that reaches every
 * daemon.
 */
public final class SwarmRenumber implements Operation {
  @Override
  public String name() {
    return "swarm_renumber";
  }

  @Override
  public List<Option<?>> options() {
    return Operation.all(
        Pipeline.withOptions(WholeSwarm.GOAL),
        RunOptions.NODES,
        DaemonOptions.RESTART_COMMAND,
        DaemonOptions.DAEMON_CONFIG,
        RunOptions.UNLOCK_KEY,
        SwarmGwbridge.RESTART_CONTAINERS,
        SwarmGwbridge.ALLOW_DOWNTIME,
        RunOptions.STATE_DIR,
        RunOptions.WAIT_TIMEOUT);
  }

  @Override
  public void perform(Session session) {
    Args args = session.args();
    Pipeline pipeline = new Pipeline(session, Optional.empty());
    if (!pipeline.observer().daemons().hosts().stream()
        .allMatch(host -> DaemonRevival.revive(pipeline.runner(), host))) {
      return;
    }
    WholeSwarm swarm = new WholeSwarm(pipeline);
    BridgeIntent.Rules rules =
        SwarmGwbridge.rules(
            args,
            false,
            Rebuild.Method.RESTART,
            args.get(NetworkOptions.STRATEGY) == Strategy.DETOUR);
    SwarmSnapshot snapshot =
        swarm.snapshot(swarm.surveyAll(rules, args.find(WholeSwarm.MTU)), Map.of());
    NetworkIntent ingress =
        WholeSwarm.keepingIngress(
            snapshot, args.get(NetworkOptions.STRATEGY), args.get(Pipeline.RESERVED));
    pipeline.apply(
        swarm.plan(
            args,
            Optional.of(ingress),
            snapshot,
            Set.of(snapshot.seen().info().nodeId()),
            args.get(RunOptions.WAIT_TIMEOUT),
            RoleSettings.of(Map.of())),
        snapshot.seen());
  }
}
