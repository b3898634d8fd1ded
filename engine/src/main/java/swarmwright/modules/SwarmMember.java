package swarmwright.modules;

import static swarmwright.protocol.ErrorCode.NOT_A_MANAGER;
import static swarmwright.protocol.ErrorCode.SWARM_LOCKED;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import swarmwright.address.HostPort;
import swarmwright.docker.Docker;
import swarmwright.docker.Info;
import swarmwright.docker.MovedPool;
import swarmwright.docker.Role;
import swarmwright.docker.SwarmState;
import swarmwright.nodes.InitPlanner;
import swarmwright.nodes.JoinPlanner;
import swarmwright.nodes.LeavePlanner;
import swarmwright.nodes.MemberOptions;
import swarmwright.nodes.Membership;
import swarmwright.nodes.MembershipProcedure;
import swarmwright.nodes.NodeStep.LeaveSwarm;
import swarmwright.nodes.NodeStep.UnlockSwarm;
import swarmwright.nodes.NodeStep.VerifyMember;
import swarmwright.nodes.RolePlanner;
import swarmwright.observe.Daemons;
import swarmwright.observe.Machine;
import swarmwright.observe.Observer;
import swarmwright.observe.ReachedServers;
import swarmwright.plan.Plan;
import swarmwright.plan.Step;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.protocol.RequestCode;
import swarmwright.run.RunOptions;
import swarmwright.run.Runner;
import swarmwright.run.Session;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.JoinToken;
import swarmwright.swarm.MemberSurvey;

/** The module {@code swarm_member}: makes, joins or leaves a swarm, and checks that it happened. */
public final class SwarmMember implements Operation {
  @Override
  public String name() {
    return "swarm_member";
  }

  @Override
  public List<Option<?>> options() {
    return Operation.all(MemberOptions.ALL, RunOptions.WAIT_TIMEOUT);
  }

  @Override
  public void perform(Session session) {
    Args args = session.args();
    MemberOptions.State state = args.get(MemberOptions.STATE);
    boolean takesNodeId =
        state == MemberOptions.State.LEFT
            || (state == MemberOptions.State.JOINED && args.find(MemberOptions.ROLE).isPresent());
    if (args.find(MemberOptions.NODE_ID).isPresent() && !takesNodeId) {
      throw new Failure(
          RequestCode.INVALID_OPTION,
          "Option \"node_id\" goes with state: left, or with \"role\".");
    }
    Docker docker = session.observer().daemons().node();
    Info first = docker.info();
    Runner runner = new Runner(session, managerHost(session, first));
    if (first.state() == SwarmState.LOCKED
        && !(state == MemberOptions.State.LEFT && args.get(MemberOptions.FORCE))
        && !unlock(session, runner, first.hostname())) {
      return;
    }
    Plan plan = plan(session, runner, state);
    Map<String, Object> before = describe(first);
    Map<String, Object> after = new TreeMap<>(before);
    for (Step step : plan.steps()) {
      if (step.kind() instanceof LeaveSwarm) {
        after.putAll(Map.of("state", "inactive", "role", ""));
      } else if (step.kind() instanceof VerifyMember member && plan.changesAnything()) {
        after.put("state", "active");
        member.role().ifPresent(role -> after.put("role", role.toString()));
      }
    }
    session.diff(before, after);
    runner.runUnlessBusy(
        plan, runner.observer().hasWorkingManager() ? runner.unfinished() : Optional.empty());
    Info now = runner.observer().waiter().read("the daemon's state", docker::info);
    session.result().put("member", describe(now));
    session.result().put("node_id", now.nodeId());
    // A join with only a token cannot ask the swarm before it is a manager.
    if (now.isWorkingManager()) {
      runner
          .observer()
          .waiter()
          .read("the swarm's pool", docker.swarm()::movedPool)
          .filter(moved -> !moved.nodeIds().contains(now.nodeId()))
          .ifPresent(
              moved ->
                  session
                      .result()
                      .warn(moved.riskOf(now.hostname()) + ". Run " + MovedPool.REMEDY + "."));
    }
  }

  /** Empty if {@code manager_host} is the node itself. */
  private static Optional<String> managerHost(Session session, Info own) {
    Daemons daemons = session.observer().daemons();
    return session
        .args()
        .find(MemberOptions.MANAGER_HOST)
        .filter(
            host -> {
              Info theirs = daemons.dial().apply(host).info();
              boolean isSelf =
                  host.equals(daemons.own())
                      || (own.isActive() && theirs.nodeId().equals(own.nodeId()));
              if (!isSelf && !theirs.isManager()) {
                throw new Failure(
                    NOT_A_MANAGER,
                    theirs.hostname()
                        + ", the daemon at manager_host, is not a swarm manager. Nothing was"
                        + " changed.");
              }
              return !isSelf;
            });
  }

  /** Returns whether the node is unlocked now. */
  private static boolean unlock(Session session, Runner runner, String name) {
    if (session.args().find(MemberOptions.UNLOCK_KEY).isEmpty()) {
      throw new Failure(
          SWARM_LOCKED,
          name
              + " is a manager of a swarm with autolock, and is locked. Nothing was changed. Set"
              + " unlock_key, or run docker swarm unlock there.");
    }
    boolean isForecast =
        runner.run(
            Plan.of(
                new Membership("unlock " + name, false, Optional.empty()),
                List.of(Step.onNode(new UnlockSwarm(), "Unlock " + name))));
    if (isForecast) {
      session
          .result()
          .warn("What follows the unlocking cannot be planned while " + name + " is locked.");
    }
    return !isForecast;
  }

  private static Plan plan(Session session, Runner runner, MemberOptions.State state) {
    Args args = session.args();
    Observer observer = runner.observer();
    Docker docker = observer.daemons().node();
    Info info = docker.info();
    boolean hasHost = observer.daemons().managerHost().isPresent();
    Optional<String> otherId = args.find(MemberOptions.NODE_ID);
    boolean joins = state == MemberOptions.State.JOINED && otherId.isEmpty();
    boolean asksOnlyForARole =
        info.isActive()
            && (info.isManager() || args.get(MemberOptions.REMOTE_ADDRS).isEmpty())
            && args.find(MemberOptions.ROLE).isPresent()
            && args.find(MemberOptions.JOIN_TOKEN).isEmpty();
    if (joins
        && !hasHost
        && !asksOnlyForARole
        && (args.find(MemberOptions.JOIN_TOKEN).isEmpty()
            || args.get(MemberOptions.REMOTE_ADDRS).isEmpty())) {
      throw new Failure(
          RequestCode.INVALID_OPTION,
          "A join needs \"remote_addrs\" and \"join_token\", or \"manager_host\".");
    }
    Optional<ClusterState> cluster =
        observer.hasWorkingManager()
            ? Optional.of(
                observer.cluster(
                    state == MemberOptions.State.LEFT
                        ? Observer.Depth.EVERYTHING
                        : Observer.Depth.NETWORKS_AND_NODES))
            : Optional.empty();
    List<HostPort> remotes =
        joins
            ? JoinPlanner.remotes(args, cluster.map(ClusterState::nodes).orElse(List.of()))
            : List.of();
    Optional<JoinToken> token = args.find(MemberOptions.JOIN_TOKEN).map(JoinToken::new);
    Optional<Docker> manager = cluster.map(unused -> observer.daemons().manager());
    MemberSurvey node =
        observer
            .waiter()
            .read(
                "the node's standing",
                () ->
                    new Machine(docker, info)
                        .survey(
                            Observer.node(docker, info, !info.isActive()),
                            token,
                            manager,
                            remotes));
    Optional<MovedPool> moved =
        manager.flatMap(
            each -> observer.waiter().read("the swarm's pool", each.swarm()::movedPool));
    MembershipProcedure proposal =
        new MembershipProcedure(
            args,
            node,
            cluster,
            moved,
            new ReachedServers(observer, Map.of(), Map.of()),
            hasHost,
            observer.waiter().patience());
    return switch (state) {
      case INITIALIZED ->
          InitPlanner.plan(
              proposal,
              info.isManager()
                  ? Optional.of(
                      observer.waiter().read("the swarm's settings", docker.swarm()::settings))
                  : Optional.empty());
      case JOINED ->
          joins
              ? new JoinPlanner(proposal).plan()
              : RolePlanner.plan(proposal, otherId.orElseThrow());
      case LEFT -> LeavePlanner.plan(proposal);
    };
  }

  private static Map<String, Object> describe(Info info) {
    return new TreeMap<>(
        Map.of(
            "state",
            info.state(),
            "role",
            info.isActive() ? Role.of(info).toString() : "",
            "hostname",
            info.hostname(),
            "address",
            info.nodeAddress(),
            "managers",
            List.copyOf(info.managers().values())));
  }
}
