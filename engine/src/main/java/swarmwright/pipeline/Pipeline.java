package swarmwright.pipeline;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import swarmwright.docker.DaemonAddresses;
import swarmwright.docker.Docker;
import swarmwright.gwbridge.BridgeIntent;
import swarmwright.gwbridge.BridgeSurveyor;
import swarmwright.gwbridge.DaemonOptions;
import swarmwright.network.DesiredNetwork;
import swarmwright.network.NetworkIntent;
import swarmwright.observe.DaemonSurveyor;
import swarmwright.observe.Observer;
import swarmwright.observe.ReachedServers;
import swarmwright.plan.Plan;
import swarmwright.plan.Unfinished;
import swarmwright.probe.PortProof;
import swarmwright.probe.ProbeIdentity;
import swarmwright.probe.ProbeProcedure;
import swarmwright.probe.ProbeScope;
import swarmwright.probe.Wire;
import swarmwright.protocol.Args;
import swarmwright.protocol.Option;
import swarmwright.run.Dispatch;
import swarmwright.run.Play;
import swarmwright.run.RunOptions;
import swarmwright.run.Runner;
import swarmwright.run.Session;
import swarmwright.safety.Accept;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Member;
import swarmwright.swarm.MeshEvidence;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.Observation;

/**
 * The path that every change of a network takes, whether the role or a module asks for it.
 *
 * <ol>
 *   <li>Survey: read the swarm, its journal and the nodes.
 *   <li>Plan and check: the planner turns the intent into a plan, or refuses with every obstacle.
 *   <li>Apply: the runner takes the steps in this process, or a manager leads a play's hosts.
 *   <li>Prove: the paths and the published ports that worked before must work afterwards.
 * </ol>
 *
 * <p>A proof needs an engine on the node. The result names each node that had none.
 */
public record Pipeline(Session session, Runner runner) {

  public static final Option<List<String>> RESERVED =
      Option.textList("reserved_subnets").orElse(List.of());

  public static final Option<List<String>> POOL = Option.textList("pool").orElse(List.of());
  private static final Option<Boolean> CHECK_TRAFFIC = Option.flag("check_traffic").orElse(true);
  public static final Option<Boolean> CHECK_PATHS = Option.flag("check_paths").orElse(true);

  /** What was read, and the swarm's unfinished work. */
  public record Survey(Observation seen, Optional<Unfinished> journal) {}

  /** The swarm is reached through {@code managerHost}, or else through {@code docker_host}. */
  public Pipeline(Session session, Optional<String> managerHost) {
    this(session, new Runner(session, managerHost));
  }

  public static List<Option<?>> withOptions(List<Option<?>> own) {
    return Stream.concat(own.stream(), Stream.of(CHECK_TRAFFIC, CHECK_PATHS)).toList();
  }

  public Observer observer() {
    return runner.observer();
  }

  public Survey survey() {
    Observation own = observer().observe(Optional.of(Observer.Depth.EVERYTHING));
    // Read last: work that began while the swarm was being read may be the cause of what was seen.
    return survey(own, own.cluster().flatMap(unused -> runner.unfinished()));
  }

  /** A node that does not answer must not hold up unfinished work. */
  public Survey survey(Observation own, Optional<Unfinished> journal) {
    return new Survey(observer().withNodes(own, journal.isEmpty()), journal);
  }

  /** The intent for the bridge of the daemon at {@code docker_host}. */
  public BridgeIntent bridge(
      Observation seen,
      DesiredNetwork desired,
      BridgeIntent.Rules rules,
      Optional<Unfinished> journal) {
    Args args = session.args();
    NodeState node = seen.own();
    return new BridgeIntent(
        "",
        BridgeSurveyor.survey(
            observer(),
            node,
            DaemonOptions.restartCommand(args, node.hostname()),
            args.find(RunOptions.UNLOCK_KEY)),
        desired,
        rules,
        seen.ingressId(),
        journal,
        Optional.of(
            new BridgeIntent.Daemon(
                DaemonSurveyor.survey(
                    observer().daemons().node(),
                    DaemonOptions.daemonConfig(args, node.hostname()),
                    node.seesHost()),
                Optional.empty())),
        Optional.empty());
  }

  /** Plans for the named networks alone. */
  public Plan plan(Survey survey, List<NetworkIntent> networks, List<BridgeIntent> bridges) {
    Args args = session.args();
    Observation seen = survey.seen();
    Map<String, DaemonAddresses> settings = new HashMap<>();
    bridges.stream()
        .flatMap(bridge -> bridge.daemon().flatMap(own -> own.survey().ownAddresses()).stream())
        .forEach(addresses -> settings.put(seen.own().key(), addresses));
    return Planner.plan(
        new Intent(
            networks,
            bridges,
            Set.of(seen.info().nodeId()),
            Optional.empty(),
            observer().waiter().patience(),
            new Intent.Ranges(args.get(Pipeline.RESERVED), args.get(Pipeline.POOL), false),
            Accept.in(args)),
        seen.with(seen.nodes(), new ReachedServers(observer(), Map.of(), settings)),
        survey.journal());
  }

  /** Applies and proves the plan in this process. Returns true if check mode only showed it. */
  public boolean apply(Plan plan, Observation seen) {
    if (!needsProof(plan, seen)) {
      return runner.run(plan);
    }
    Docker own = observer().daemons().node();
    return runner.run(
        withProofs(
            plan, seen, isOnNode() ? List.of(ProbeIdentity.member(own, own.info())) : List.of()));
  }

  /** Hands the plan, with its proofs, to the manager that is to lead the play. */
  public void apply(Plan plan, Observation seen, Dispatch dispatch, Play play) {
    dispatch.start(
        needsProof(plan, seen) ? withProofs(plan, seen, play.hosts().values()) : plan, play);
  }

  /**
   * A change of only local networks does not read the swarm, and so has no paths or ports to prove.
   */
  private static boolean needsProof(Plan plan, Observation seen) {
    return seen.cluster().isPresent()
        && plan.changesAnything()
        && plan.changes().stream().anyMatch(planned -> planned.change().disturbs());
  }

  /** {@code engines} are the nodes on which an engine takes the steps for every node. */
  private Plan withProofs(Plan plan, Observation seen, Collection<Member> engines) {
    Plan proved = plan;
    ClusterState cluster = seen.cluster().orElseThrow();
    if (session.args().get(CHECK_PATHS) && ProbeProcedure.appliesTo(plan)) {
      proved =
          isOnNode()
              ? ProbeProcedure.around(
                  plan, ProbeScope.of(cluster, dataPort(), List.of()).with(engines))
              : ProbeProcedure.impossible(plan);
    }
    return session.args().get(CHECK_TRAFFIC) ? PortProof.around(proved, seen, engines) : proved;
  }

  private int dataPort() {
    return observer()
        .waiter()
        .read("the swarm's settings", observer().daemons().manager().swarm()::settings)
        .dataPathPort();
  }

  /** Reports how each node was verified, for a run that has nothing to change. */
  public void reportNodes(Observation seen) {
    List<MeshEvidence.Verdict> verdicts = seen.cluster().orElseThrow().verdicts(seen.nodes());
    session.result().put("nodes", verdicts.stream().map(MeshEvidence.Verdict::describe).toList());
    verdicts.stream()
        .flatMap(verdict -> verdict.fault().stream())
        .forEach(fault -> session.result().warn("Node " + fault + ", so it was not verified."));
  }

  /** Whether the engine runs on the node at {@code docker_host}, and so could send from there. */
  private boolean isOnNode() {
    return session.deviceToRead(Wire.class).startsAt(observer().daemons().node());
  }
}
