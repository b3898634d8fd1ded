package swarmwright.module;

import static swarmwright.protocol.ErrorCode.JOURNAL_UNUSABLE;
import static swarmwright.protocol.ErrorCode.NOT_A_MANAGER;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.cluster.NodeState;
import swarmwright.cluster.Observation;
import swarmwright.docker.Connection;
import swarmwright.observe.Observer;
import swarmwright.path.Member;
import swarmwright.path.Roster;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.planner.Intent;
import swarmwright.planner.NodeGuards;
import swarmwright.planner.PathProof;
import swarmwright.planner.Planner;
import swarmwright.planner.TrafficProof;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.protocol.Words;
import swarmwright.run.Dispatch;
import swarmwright.run.RunOptions;
import swarmwright.run.Runner;
import swarmwright.run.Session;

/**
 * The module {@code swarm_converge}: one host's turn in a run over a whole swarm. The first turn
 * plans it from the hosts' surveys.
 */
public final class SwarmConverge implements Operation {
  private static final Option<String> HOST = Option.text("host").required();
  private static final Option<String> RUN_KEY = Option.text("run_key").required().secret();
  private static final Option<String> HANDOVER = Option.text("handover");
  private static final Option<List<Map<String, Object>>> ANSWERS =
      Option.documents("answers").orElse(List.of());
  private static final Option<Map<String, Object>> INGRESS = Option.document("ingress");
  private static final Option<Boolean> CHECK_TRAFFIC = Option.flag("check_traffic").orElse(true);
  private static final Option<Boolean> CHECK_PATHS = Option.flag("check_paths").orElse(true);

  @Override
  public String name() {
    return "swarm_converge";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(
        HOST,
        RUN_KEY,
        HANDOVER,
        ANSWERS,
        INGRESS,
        CHECK_TRAFFIC,
        CHECK_PATHS,
        RunOptions.RESTART_COMMAND,
        RunOptions.UNLOCK_KEY,
        RunOptions.STATE_DIR,
        RunOptions.WAIT_TIMEOUT);
  }

  @Override
  public void perform(Session session) {
    Args args = session.args();
    List<Dispatch.Answer> answers =
        args.documents(ANSWERS, Dispatch.Answer.class, "a \"host\" with its \"reply\" and \"msg\"");
    Runner runner = new Runner(session, Optional.empty());
    Dispatch dispatch = new Dispatch(session, runner, args.get(HOST), args.get(RUN_KEY));
    args.find(HANDOVER)
        .ifPresentOrElse(
            handover -> dispatch.take(handover, answers),
            () -> plan(session, runner, dispatch, answers));
  }

  private static void plan(
      Session session, Runner runner, Dispatch dispatch, List<Dispatch.Answer> answers) {
    Args args = session.args();
    Map<String, SwarmGwbridge.Reply> hosts = new LinkedHashMap<>();
    Map<String, String> unread = new LinkedHashMap<>();
    for (Dispatch.Answer answer : answers) {
      answer
          .open(SwarmGwbridge.Reply.class)
          .ifPresentOrElse(
              reply -> hosts.put(answer.host(), reply),
              () -> unread.putIfAbsent(answer.host(), Words.sentence(answer.msg())));
    }
    hosts.keySet().removeAll(unread.keySet());
    List<String> managers =
        hosts.keySet().stream()
            .filter(host -> Objects.requireNonNull(hosts.get(host)).survey().node().manager())
            .toList();
    if (managers.isEmpty()) {
      throw new Failure(
          NOT_A_MANAGER,
          ("No host of this play is a swarm manager that answers, so nothing was changed on its"
                  + " hosts. "
                  + String.join(" ", unread.values()))
              .strip());
    }

    Optional<Args> ingress =
        args.find(INGRESS)
            .map(
                given ->
                    Args.bind(
                        Stream.concat(
                                new SwarmIngress().options().stream(), Connection.OPTIONS.stream())
                            .toList(),
                        given,
                        Map.of()));
    Duration patience = ingress.orElse(args).get(RunOptions.WAIT_TIMEOUT);
    dispatch.connect();
    Observer observer = runner.observer();
    Observation seen =
        observer.withNodes(
            observer.observe(Optional.of(Observer.Depth.EVERYTHING)),
            true,
            hosts.values().stream().map(host -> host.survey().node()).toList());
    Obstacles obstacles = new Obstacles();
    if (seen.cluster().isEmpty()) {
      NodeGuards.explainNoCluster(seen, obstacles);
      obstacles.refuseIfAny("converge the networks");
    }
    List<Intent.OfBridge> bridges = new ArrayList<>();
    hosts.forEach(
        (name, host) ->
            bridges.add(
                new Intent.OfBridge(
                    name,
                    host.survey(),
                    host.wish(),
                    host.rules(),
                    seen.ingressId(),
                    true,
                    host.journal())));
    Plan plan =
        Planner.plan(
            new Intent(
                ingress.map(SwarmIngress::intent).stream().toList(),
                bridges,
                hosts.values().stream()
                    .map(host -> host.survey().node())
                    .filter(NodeState::manager)
                    .map(NodeState::id)
                    .collect(Collectors.toSet()),
                Optional.of(unread),
                patience),
            seen,
            runner.unfinished());
    plan.parts()
        .forEach(
            part ->
                Optional.ofNullable(hosts.get(part.host()))
                    .flatMap(SwarmGwbridge.Reply::journalProblem)
                    .ifPresent(why -> obstacles.add(JOURNAL_UNUSABLE, part.host() + ": " + why)));
    obstacles.refuseIfAny("converge the networks");

    if (plan.parts().isEmpty()) {
      SwarmIngress.reportNodes(session.result(), seen.cluster().orElseThrow(), seen);
    } else if (session.wantsDiff()) {
      session
          .result()
          .put(
              "diff",
              plan.parts().stream()
                  .flatMap(
                      part ->
                          part.change().replaces().stream()
                              .map(
                                  swap ->
                                      Map.of(
                                          "before_header",
                                          part.change().summary(),
                                          "before",
                                          NetworkSettings.describe(swap.from()),
                                          "after_header",
                                          part.change().summary(),
                                          "after",
                                          NetworkSettings.describe(swap.to()))))
                  .toList());
    }
    if (args.get(CHECK_PATHS) && PathProof.appliesTo(plan)) {
      plan = withProbes(plan, session, observer, seen, hosts.values());
    }
    dispatch.start(
        args.get(CHECK_TRAFFIC) ? TrafficProof.around(plan, seen) : plan,
        new Dispatch.Play(List.copyOf(hosts.keySet()), managers, unread, patience.toSeconds()));
  }

  private static Plan withProbes(
      Plan plan,
      Session session,
      Observer observer,
      Observation seen,
      Collection<SwarmGwbridge.Reply> hosts) {
    if (!session.isOnNode()) {
      session
          .result()
          .warn(
              "The paths between the nodes are not probed: that needs tasks that run on the"
                  + " nodes.");
      return plan;
    }
    List<Member> surveyed = new ArrayList<>();
    hosts.forEach(
        host -> surveyed.add(Member.of(host.survey().info(), host.survey().joinedWith())));
    int dataPort =
        observer
            .waiter()
            .read("the swarm's settings", observer.daemons().manager().swarm()::settings)
            .dataPathPort();
    return PathProof.around(
        plan, Roster.of(seen.cluster().orElseThrow(), dataPort, List.of()).with(surveyed));
  }
}
