package swarmwright.modules;

import static swarmwright.protocol.ErrorCode.NOT_A_MANAGER;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import swarmwright.docker.Docker;
import swarmwright.docker.Info;
import swarmwright.nodes.Prune;
import swarmwright.nodes.PrunePlanner;
import swarmwright.observe.Daemons;
import swarmwright.observe.DeadEndpoints;
import swarmwright.observe.Waiter;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.run.RunOptions;
import swarmwright.run.Runner;
import swarmwright.run.Session;

/** The module {@code swarm_prune}: removes node records and endpoints that are provably dead. */
public final class SwarmPrune implements Operation {
  enum Target {
    NODES,
    ENDPOINTS
  }

  private static final Option<List<Target>> TARGETS =
      Option.choices("targets", Target.class).orElse(List.of("nodes", "endpoints"));
  private static final Option<Duration> MIN_AGE =
      Option.seconds("min_age", 0).orElse((int) PrunePlanner.USUAL_AGE.toSeconds());

  @Override
  public String name() {
    return "swarm_prune";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(TARGETS, MIN_AGE, RunOptions.NODES, RunOptions.WAIT_TIMEOUT);
  }

  @Override
  public void perform(Session session) {
    List<Target> targets = session.args().get(TARGETS);
    Runner runner = new Runner(session, Optional.empty());
    Daemons daemons = runner.observer().daemons();
    Waiter waiter = runner.observer().waiter();
    Info info = daemons.node().info();
    PrunePlanner pruning = new PrunePlanner(info.isWorkingManager());
    if (targets.contains(Target.NODES)) {
      String noManager =
          "Only a manager can prune node records, and " + info.hostname() + " is not one.";
      if (info.isManager()) {
        pruning.judgeNodes(
            waiter.read("the list of nodes", daemons.node().nodes()::list),
            waiter.time().now(),
            session.args().get(MIN_AGE));
      } else if (targets.contains(Target.ENDPOINTS)) {
        session.result().warn(noManager);
      } else {
        throw new Failure(NOT_A_MANAGER, noManager + " Nothing was changed.");
      }
    }
    for (String host : targets.contains(Target.ENDPOINTS) ? daemons.hosts() : List.<String>of()) {
      Docker docker = daemons.dial().apply(host);
      new DeadEndpoints(docker)
          .find(waiter.time())
          .forEach(orphan -> pruning.judgeEndpoint(host, docker.info().hostname(), orphan));
    }
    session.diff(Map.of("dead", pruning.dead(entry -> true)), Map.of("dead", List.of()));
    Predicate<String> isGone =
        id ->
            runner.done().stream()
                .anyMatch(change -> change instanceof Prune prune && prune.id().equals(id));
    try {
      runner.runUnlessBusy(
          pruning.plan(), info.isWorkingManager() ? runner.unfinished() : Optional.empty());
      pruning.spare(isGone.negate());
    } finally {
      session.result().put("removed", pruning.dead(isGone));
      session.result().put("kept", pruning.kept());
    }
  }
}
