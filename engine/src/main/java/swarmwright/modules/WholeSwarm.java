package swarmwright.modules;

import static swarmwright.modules.NetworkSettings.describe;
import static swarmwright.protocol.ErrorCode.JOURNAL_UNUSABLE;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import swarmwright.docker.Container;
import swarmwright.docker.DaemonAddresses;
import swarmwright.docker.Docker;
import swarmwright.docker.Endpoints;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Swarm;
import swarmwright.docker.SwarmPool;
import swarmwright.docker.SwarmStateFile;
import swarmwright.gwbridge.BridgeIntent;
import swarmwright.gwbridge.BridgeSurvey;
import swarmwright.gwbridge.BridgeSurveyor;
import swarmwright.gwbridge.DaemonEdit;
import swarmwright.gwbridge.DaemonOptions;
import swarmwright.gwbridge.Rebuild;
import swarmwright.network.DeclaredNetwork;
import swarmwright.network.DesiredNetwork;
import swarmwright.network.DesiredSettings;
import swarmwright.network.NetworkIntent;
import swarmwright.network.NetworkOptions;
import swarmwright.network.NodeGuards;
import swarmwright.observe.DaemonSurveyor;
import swarmwright.observe.Observer;
import swarmwright.observe.ReachedServers;
import swarmwright.observe.ServerSurveyor;
import swarmwright.pipeline.Pipeline;
import swarmwright.plan.Change;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.PlannedChange;
import swarmwright.probe.Wire;
import swarmwright.protocol.Args;
import swarmwright.protocol.Option;
import swarmwright.protocol.Result;
import swarmwright.renumber.Goal;
import swarmwright.renumber.HostSurvey;
import swarmwright.renumber.Overview;
import swarmwright.renumber.PlanExport;
import swarmwright.renumber.PlanSummary;
import swarmwright.renumber.RebalancePlanner;
import swarmwright.renumber.RenumberPlanner;
import swarmwright.renumber.Rollout;
import swarmwright.renumber.SavedPlan;
import swarmwright.renumber.SavedPlanner;
import swarmwright.renumber.SwarmSnapshot;
import swarmwright.renumber.WayBack;
import swarmwright.run.RunOptions;
import swarmwright.run.Session;
import swarmwright.safety.Accept;
import swarmwright.services.Strategy;
import swarmwright.swarm.DaemonSurvey;
import swarmwright.swarm.Diagnosis;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.Observation;
import swarmwright.swarm.SurveyedServer;
import swarmwright.swarm.SwarmPools;

/**
 * What {@code swarm_renumber} and the role share: each node's survey, and one plan from all of
 * them.
 */
record WholeSwarm(Pipeline pipeline, Observer reader) {
  WholeSwarm(Pipeline pipeline) {
    this(pipeline, pipeline.observer());
  }

  static final Option<String> MTU = Option.text("mtu");
  private static final Option<Boolean> MOVE_DEFAULT_POOL =
      Option.flag("move_default_pool").orElse(false);
  private static final Option<List<Map<String, Object>>> NETWORKS =
      Option.documents("networks").orElse(List.of());
  static final Option<Map<String, Object>> APPLY_PLAN = Option.document("apply_plan");

  private static final Option<List<String>> EXCLUDE = Option.textList("exclude").orElse(List.of());
  private static final Option<List<String>> ONLY_NODES =
      Option.textList("only_nodes").orElse(List.of());
  private static final Option<Integer> MAX_NODES = Option.integer("max_nodes");
  private static final Option<Boolean> REBALANCE = Option.flag("rebalance").orElse(false);
  private static final Option<Map<String, Object>> EARLIER_WAY_BACK =
      Option.document("earlier_way_back");

  /** The options that say what is to become of the swarm. */
  static final List<Option<?>> GOAL =
      List.of(
          Pipeline.RESERVED,
          Pipeline.POOL,
          MOVE_DEFAULT_POOL,
          MTU,
          NETWORKS,
          NetworkOptions.STRATEGY,
          APPLY_PLAN,
          Accept.OPTION,
          EXCLUDE,
          ONLY_NODES,
          MAX_NODES,
          REBALANCE,
          EARLIER_WAY_BACK);

  /** A plan as its file has it, or as a mapping. */
  static Map<String, Object> document(Object content) {
    return Args.bind(List.of(APPLY_PLAN), Map.of("apply_plan", content), Map.of()).get(APPLY_PLAN);
  }

  private Session session() {
    return pipeline.session();
  }

  /** Surveys each daemon that this process reaches, once, under the first of its addresses. */
  Map<String, HostSurvey> surveyAll(BridgeIntent.Rules rules, Optional<String> mtu) {
    Map<String, HostSurvey> hosts = new LinkedHashMap<>();
    Set<String> known = new HashSet<>();
    for (String address : reader.daemons().hosts()) {
      HostSurvey survey = survey(address, DesiredSettings.keeping(Diagnosis.DEFAULT), rules, mtu);
      if (known.add(survey.node().key())) {
        hosts.put(address, survey);
      }
    }
    return hosts;
  }

  /** {@code host} is the daemon at {@code docker_host}, or one in {@code nodes}. */
  HostSurvey survey(
      String host, DesiredSettings desired, BridgeIntent.Rules rules, Optional<String> mtu) {
    Args args = session().args();
    Observer observer = reader.at(host);
    Docker docker = observer.daemons().node();
    NodeState node = observer.own();
    boolean isOwn = observer.isAtHome();
    BridgeSurvey bridge =
        BridgeSurveyor.survey(
            observer,
            node,
            DaemonOptions.restartCommand(args, node.hostname()),
            args.find(RunOptions.UNLOCK_KEY));
    if (!isOwn
        && args.get(DaemonOptions.RESTART_COMMAND).stream()
            .noneMatch(word -> word.contains(DaemonOptions.HOSTNAME))) {
      bridge =
          bridge.withRestartProblem(
              "The restart_command is the same for every node. Put "
                  + DaemonOptions.HOSTNAME
                  + " in it, or use the playbook renumber");
    }
    Path file = DaemonOptions.daemonConfig(args, node.hostname());
    // A path with {hostname} reaches the file from outside the node, and so is not the path that
    // its daemon uses.
    boolean isPerNode =
        args.get(DaemonOptions.DAEMON_CONFIG).toString().contains(DaemonOptions.HOSTNAME);
    DaemonSurvey daemon =
        DaemonSurveyor.survey(
            docker,
            isOwn || isPerNode ? file : Path.of(DaemonSurveyor.USUAL_FILE),
            node.seesHost() && !isPerNode);
    List<Container> containers = docker.containers().list();
    Map<String, Map<String, Endpoints.Choices>> choices = new TreeMap<>();
    containers.stream()
        .filter(each -> !each.isTask())
        .forEach(each -> choices.put(each.id(), new Endpoints(docker).all(each.id())));
    return new HostSurvey(
        bridge,
        desired,
        rules,
        containers.stream().map(Container::withoutOwnLabels).toList(),
        choices,
        docker.apiMinor(),
        daemon,
        pipeline.runner().unfinishedOn(host),
        pipeline.runner().whyNoJournal(Network.GWBRIDGE),
        isOwn && mtu.filter(DesiredNetwork.AUTO::equalsIgnoreCase).isPresent()
            ? pathMtu(docker)
            : Optional.empty(),
        Optional.empty());
  }

  /** The survey of the daemon at {@code docker_host}, for a planner on another machine. */
  HostSurvey withServer(HostSurvey own) {
    return own.with(new ServerSurveyor(reader).whole(own.node(), own.daemon().ownAddresses()));
  }

  /** A swarm that has no ingress network is not given one. */
  static NetworkIntent keepingIngress(
      SwarmSnapshot snapshot, Strategy strategy, List<String> reserved) {
    DesiredNetwork desired =
        snapshot.ingress().isPresent()
            ? DesiredSettings.keeping(NetworkSpec.blank("ingress", "overlay", true))
            : DesiredSettings.absent();
    return NetworkIntent.ingress(desired, false, strategy, reserved);
  }

  private Optional<Integer> pathMtu(Docker docker) {
    Wire.Exploration found =
        session()
            .device(Wire.class)
            .map(wire -> wire.explore(docker))
            .orElse(Wire.Exploration.IMPOSSIBLE);
    if (!found.wasPossible()) {
      session()
          .result()
          .warn(
              "An MTU of auto follows only the links of a node whose paths were not measured."
                  + " Measuring needs root and an ingress network, and check mode sends nothing.");
    }
    return found.narrowest();
  }

  SwarmSnapshot snapshot(Map<String, HostSurvey> hosts, Map<String, String> unread) {
    Observer observer = reader;
    Observation own = observer.observe(Optional.of(Observer.Depth.EVERYTHING));
    Obstacles obstacles = new Obstacles();
    if (own.cluster().isEmpty()) {
      NodeGuards.explainNoCluster(own, obstacles);
      obstacles.refuseIfAny("converge the networks");
    }
    Map<String, NodeState> nodes = new LinkedHashMap<>(own.nodes());
    // A manager that only leads the run is not one of its nodes.
    nodes.keySet().retainAll(hosts.values().stream().map(host -> host.node().key()).toList());
    hosts.values().forEach(host -> nodes.putIfAbsent(host.node().key(), host.node()));
    Map<String, SwarmStateFile.Pools> files = new HashMap<>();
    hosts
        .values()
        .forEach(
            host ->
                host.survey().swarmPools().ifPresent(file -> files.put(host.node().id(), file)));
    Swarm swarm = observer.daemons().manager().swarm();
    SwarmPools pools =
        observer
            .waiter()
            .read(
                "the swarm's pool",
                () -> new SwarmPools(SwarmPool.of(swarm.settings()), swarm.movedPool(), files));
    Map<String, SurveyedServer> servers = new LinkedHashMap<>();
    Map<String, DaemonAddresses> settings = new HashMap<>();
    for (HostSurvey host : hosts.values()) {
      host.server().ifPresent(server -> servers.put(host.node().key(), server));
      host.daemon()
          .ownAddresses()
          .ifPresent(addresses -> settings.put(host.node().key(), addresses));
    }
    return new SwarmSnapshot(
        own.with(nodes, new ReachedServers(observer, servers, settings)),
        hosts,
        unread,
        pipeline.runner().unfinished(),
        pools,
        observer.waiter().read("the swarm's ID", observer.daemons().manager().swarm()::id));
  }

  /**
   * Plans, and puts the plan in the result in the form that can be saved. {@code goal} has the
   * options in {@link #GOAL}.
   */
  Plan plan(
      Args goal,
      Optional<NetworkIntent> ingress,
      SwarmSnapshot snapshot,
      Set<String> managers,
      Duration patience,
      RoleSettings role) {
    Optional<SavedPlan> saved = savedPlan(goal);
    Set<String> accepted = Accept.in(goal);
    saved.flatMap(SavedPlan::accept).ifPresent(accepted::addAll);
    List<String> excluded =
        Stream.concat(
                goal.get(EXCLUDE).stream(),
                saved.flatMap(SavedPlan::exclude).stream().flatMap(List::stream))
            .distinct()
            .toList();
    Goal asked =
        new Goal(
            ingress,
            goal.get(NETWORKS).stream()
                .map(entry -> DeclaredNetwork.of(Args.bind(NetworkOptions.ALL, entry, Map.of())))
                .toList(),
            goal.get(NetworkOptions.STRATEGY),
            goal.get(Pipeline.RESERVED),
            goal.get(Pipeline.POOL),
            goal.find(MTU).map(typed -> typed.replaceFirst("\\.0+$", "")),
            accepted,
            goal.get(MOVE_DEFAULT_POOL),
            excluded);
    Plan job =
        saved.isPresent()
            ? SavedPlanner.plan(saved.get(), snapshot, managers, patience, accepted, excluded)
            : RenumberPlanner.plan(asked, snapshot, managers, patience);
    if (goal.get(REBALANCE) || saved.filter(SavedPlan::rebalances).isPresent()) {
      job = RebalancePlanner.append(job, snapshot, accepted, patience);
    }
    Rollout.Share share =
        new Rollout(goal.get(ONLY_NODES), goal.find(MAX_NODES), role.maxUnavailable(), role.hooks())
            .of(job, snapshot);
    Plan plan = share.plan();
    Obstacles obstacles = new Obstacles();
    for (PlannedChange planned : plan.changes()) {
      Optional.ofNullable(snapshot.hosts().get(planned.host()))
          .flatMap(HostSurvey::journalProblem)
          .ifPresent(why -> obstacles.add(JOURNAL_UNUSABLE, planned.host() + ": " + why));
    }
    obstacles.refuseIfAny("converge the networks");

    Result result = session().result();
    PlanExport export = new PlanExport(snapshot, job, accepted, reader.waiter().time().now());
    SavedPlan forward =
        export.forward(
            saved
                .map(SavedPlan::reserved)
                .orElse(asked.evicts() && ingress.isPresent() ? asked.reserved() : List.of()),
            excluded);
    result.put("saved_plan", forward);
    result.put("remaining", share.remaining().stream().map(Change::summary).toList());
    role.reportStops(result, share.stops());
    result.put("to_update", forward.briefing().toUpdate());
    if (plan.changes().isEmpty()) {
      pipeline.reportNodes(snapshot.seen());
      return plan;
    }
    result.put(
        "overview",
        Overview.of(
            share.remaining().isEmpty() ? forward.briefing() : PlanSummary.of(plan, snapshot)));
    if (asked.isSweeping() || saved.isPresent() || !asked.named().isEmpty()) {
      SavedPlan own = export.wayBack();
      Optional<SavedPlan> earlier =
          goal.find(EARLIER_WAY_BACK)
              .map(document -> SavedPlan.read(document, "Option \"earlier_way_back\""))
              .or(role::earlierWayBack)
              .filter(found -> WayBack.isSameJob(found, own) && !saved.equals(Optional.of(found)));
      result.put("way_back", earlier.map(found -> WayBack.join(found, own)).orElse(own));
    }
    if (session().wantsDiff()) {
      result.put("diff", plan.changes().stream().flatMap(WholeSwarm::diffs).toList());
    }
    return plan;
  }

  private static Stream<Map<String, Object>> diffs(PlannedChange planned) {
    String place = planned.host().isEmpty() ? "" : " on " + planned.host();
    List<Map<String, Object>> diffs = new ArrayList<>();
    for (NetworkTransition each : planned.change().transitions()) {
      each.to()
          .or(each::from)
          .map(spec -> spec.name() + place)
          .ifPresent(title -> diffs.add(diff(title, describe(each.from()), describe(each.to()))));
    }
    if (planned.change() instanceof Rebuild rebuild && rebuild.daemon().isPresent()) {
      DaemonEdit edit = rebuild.daemon().get();
      diffs.add(diff("daemon.json" + place, edit.before().byKey(), edit.after().byKey()));
      edit.swarmPool()
          .ifPresent(
              pool ->
                  diffs.add(
                      diff("the swarm's pool" + place, pool.before() + "\n", pool.after() + "\n")));
    }
    return diffs.stream();
  }

  private static Map<String, Object> diff(String title, Object before, Object after) {
    return Map.of("before_header", title, "before", before, "after_header", title, "after", after);
  }

  static Optional<SavedPlan> savedPlan(Args goal) {
    return goal.find(APPLY_PLAN).map(document -> SavedPlan.read(document, "Option \"apply_plan\""));
  }
}
