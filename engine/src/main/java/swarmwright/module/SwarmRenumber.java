package swarmwright.module;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Strategy;
import swarmwright.planner.Intent;
import swarmwright.planner.NetworkOptions;
import swarmwright.protocol.Args;
import swarmwright.protocol.Option;
import swarmwright.renumber.Estate;
import swarmwright.run.RunOptions;
import swarmwright.run.Session;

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
        RunOptions.RESTART_COMMAND,
        RunOptions.DAEMON_CONFIG,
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
    if (!pipeline.observer().daemons().hosts().stream().allMatch(pipeline.runner()::revive)) {
      return;
    }
    WholeSwarm swarm = new WholeSwarm(pipeline);
    Intent.BridgeRules rules =
        SwarmGwbridge.rules(
            args,
            false,
            Rebuild.Method.RESTART,
            args.get(NetworkOptions.STRATEGY) == Strategy.DETOUR);
    Estate estate = swarm.estate(swarm.surveyAll(rules, args.find(WholeSwarm.MTU)), Map.of());
    Intent.OfNetwork ingress =
        WholeSwarm.keepingIngress(
            estate, args.get(NetworkOptions.STRATEGY), args.get(NetworkSettings.RESERVED));
    pipeline.apply(
        swarm.plan(
            args,
            Optional.of(ingress),
            estate,
            Set.of(estate.seen().info().nodeId()),
            args.get(RunOptions.WAIT_TIMEOUT)),
        estate.seen());
  }
}
