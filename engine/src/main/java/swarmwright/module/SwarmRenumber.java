package swarmwright.module;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import swarmwright.cluster.Diagnosis;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Strategy;
import swarmwright.planner.Intent;
import swarmwright.planner.NetworkOptions;
import swarmwright.planner.SettingsWish;
import swarmwright.protocol.Args;
import swarmwright.protocol.Option;
import swarmwright.renumber.Estate;
import swarmwright.renumber.HostSurvey;
import swarmwright.run.RunOptions;
import swarmwright.run.Runner;
import swarmwright.run.Session;

/**
 * The module {@code swarm_renumber}: the role's plan, carried out by one process that reaches every
 * daemon.
 */
public final class SwarmRenumber implements Operation {
  private static final Option<Boolean> RESTART_CONTAINERS =
      SwarmGwbridge.RESTART_CONTAINERS.orElse(true);

  @Override
  public String name() {
    return "swarm_renumber";
  }

  @Override
  public List<Option<?>> options() {
    return Operation.all(
        WholeSwarm.GOAL,
        RunOptions.NODES,
        RunOptions.RESTART_COMMAND,
        RunOptions.DAEMON_CONFIG,
        RunOptions.UNLOCK_KEY,
        RESTART_CONTAINERS,
        SwarmGwbridge.ALLOW_DOWNTIME,
        RunOptions.STATE_DIR,
        RunOptions.WAIT_TIMEOUT);
  }

  @Override
  public void perform(Session session) {
    Args args = session.args();
    Runner runner = new Runner(session, Optional.empty());
    List<String> addresses = runner.observer().daemons().hosts();
    if (!addresses.stream().allMatch(runner::revive)) {
      return;
    }
    WholeSwarm swarm = new WholeSwarm(session, runner);
    Intent.BridgeRules rules =
        SwarmGwbridge.rules(
            args,
            false,
            Rebuild.Method.RESTART,
            args.get(NetworkOptions.STRATEGY) == Strategy.DETOUR);
    Map<String, HostSurvey> hosts = new LinkedHashMap<>();
    Set<String> known = new HashSet<>();
    for (String address : addresses) {
      HostSurvey survey =
          swarm.survey(
              address, SettingsWish.keeping(Diagnosis.DEFAULT), rules, args.find(WholeSwarm.MTU));
      // One daemon may be listed under two addresses.
      if (known.add(survey.node().key())) {
        hosts.put(address, survey);
      }
    }
    Estate estate = swarm.estate(hosts, Map.of());
    Intent.OfNetwork ingress =
        WholeSwarm.keepingIngress(
            estate, args.get(NetworkOptions.STRATEGY), args.get(NetworkSettings.RESERVED));
    runner.run(
        swarm.plan(
            args,
            Optional.of(ingress),
            estate,
            Set.of(estate.seen().info().nodeId()),
            args.get(RunOptions.WAIT_TIMEOUT)));
  }
}
