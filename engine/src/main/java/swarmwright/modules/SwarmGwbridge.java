package swarmwright.modules;

import static swarmwright.protocol.ErrorCode.ROLLED_BACK;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.gwbridge.BridgeIntent;
import swarmwright.gwbridge.DaemonOptions;
import swarmwright.gwbridge.DaemonRevival;
import swarmwright.gwbridge.Rebuild;
import swarmwright.network.DesiredNetwork;
import swarmwright.network.DesiredSettings;
import swarmwright.nodes.MemberOptions;
import swarmwright.observe.Observer;
import swarmwright.pipeline.Pipeline;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.Unfinished;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.protocol.Result;
import swarmwright.run.RunOptions;
import swarmwright.run.Session;
import swarmwright.swarm.Diagnosis;
import swarmwright.swarm.MeshEvidence;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.Observation;

/** The module {@code swarm_gwbridge}. Settings that are left out are kept. */
public final class SwarmGwbridge implements Operation {
  static final Option<Boolean> RESTART_CONTAINERS = Option.flag("restart_containers").orElse(false);
  static final Option<Boolean> ALLOW_DOWNTIME = Option.flag("allow_downtime").orElse(false);
  private static final Option<Rebuild.Method> STRATEGY =
      Option.choice("strategy", Rebuild.Method.class).orElse("restart");
  private static final Option<Boolean> KEEP_PORTS = Option.flag("keep_ports").orElse(false);

  /** The options that say how a bridge may be rebuilt, which docker_network has too. */
  static final List<Option<?>> REBUILD =
      List.of(
          DaemonOptions.RESTART_COMMAND,
          RunOptions.MANAGER_HOST,
          RunOptions.UNLOCK_KEY,
          RESTART_CONTAINERS,
          ALLOW_DOWNTIME,
          RunOptions.STATE_DIR);

  @Override
  public String name() {
    return "swarm_gwbridge";
  }

  @Override
  public List<Option<?>> options() {
    return Pipeline.withOptions(settings());
  }

  static List<Option<?>> settings() {
    return Operation.all(
        Stream.concat(NetworkSettings.OPTIONS.stream(), REBUILD.stream()).toList(),
        STRATEGY,
        KEEP_PORTS,
        MemberOptions.ADVERTISE_ADDR,
        MemberOptions.LISTEN_ADDR,
        MemberOptions.DATA_PATH_ADDR,
        DaemonOptions.DAEMON_CONFIG);
  }

  static BridgeIntent.Rules rules(
      Args args, boolean force, Rebuild.Method method, boolean keepsPorts) {
    return new BridgeIntent.Rules(
        force,
        method,
        args.get(RESTART_CONTAINERS),
        args.get(ALLOW_DOWNTIME),
        keepsPorts,
        args.get(Pipeline.RESERVED),
        MemberOptions.addresses(args));
  }

  static BridgeIntent.Rules rules(Args args) {
    return rules(args, args.get(NetworkSettings.FORCE), args.get(STRATEGY), args.get(KEEP_PORTS));
  }

  static DesiredSettings desired(Args args) {
    return NetworkSettings.desired(
        args,
        Optional.of(Diagnosis.DEFAULT),
        Optional.empty(),
        Optional.empty(),
        DesiredSettings.Edit.NONE);
  }

  @Override
  public void perform(Session session) {
    Pipeline pipeline = new Pipeline(session, session.args().find(RunOptions.MANAGER_HOST));
    BridgeIntent.Rules rules = rules(session.args());
    DesiredNetwork desired = desired(session.args());
    Result result = session.result();
    Optional<Unfinished> own = pipeline.runner().unfinishedOnNode(Network.GWBRIDGE);
    own.ifPresent(found -> result.put("unfinished", found.account()));
    if (!DaemonRevival.revive(pipeline.runner())) {
      Optional<NetworkTransition> transition = own.flatMap(found -> found.change().replaces());
      own.ifPresent(found -> result.put("reasons", List.of("unfinished")));
      NetworkSettings.report(
          session,
          "gwbridge",
          transition.flatMap(NetworkTransition::from),
          transition.flatMap(NetworkTransition::to));
      return;
    }
    Observer observer = pipeline.observer();
    Pipeline.Survey survey = pipeline.survey();
    Observation seen = survey.seen();
    Diagnosis diagnosis = new Diagnosis(seen.own(), seen.ingressId());
    result.put(
        "node_id", own.map(found -> ((Rebuild) found.change()).firstId()).orElse(seen.own().id()));
    result.put(
        "reasons",
        (own.isPresent()
                ? Stream.of(Diagnosis.Reason.UNFINISHED)
                : diagnosis
                    .reasons(
                        desired.target(diagnosis.bridge(), new Obstacles()).orElseThrow(),
                        desired.isMetBy(diagnosis.bridge()),
                        rules.force())
                    .stream())
            .map(reason -> reason.name().toLowerCase(Locale.ROOT))
            .toList());

    Plan plan =
        pipeline.plan(survey, List.of(), List.of(pipeline.bridge(seen, desired, rules, own)));
    Optional<Rebuild> rebuild =
        plan.aims().stream().filter(Rebuild.class::isInstance).map(Rebuild.class::cast).findFirst();
    result.put("disruptive", rebuild.filter(Rebuild::isDisruptive).isPresent());
    rebuild.ifPresent(
        change -> result.put("strategy", change.method().name().toLowerCase(Locale.ROOT)));
    Optional<NetworkTransition> transition = rebuild.flatMap(Rebuild::replaces);
    if (desired.addressing() == DesiredNetwork.Addressing.AUTO
        && own.isEmpty()
        && transition.filter(each -> !each.from().equals(each.to())).isPresent()) {
      result.put("reasons", List.of(diagnosis.bridge().isEmpty() ? "missing" : "settings"));
    }
    Optional<NetworkSpec> before =
        transition.map(NetworkTransition::from).orElse(diagnosis.bridge());
    try {
      if (pipeline.apply(plan, seen) && transition.isPresent()) {
        NetworkSettings.report(session, "gwbridge", before, transition.get().to());
        return;
      }
    } catch (Failure e) {
      if (e.code() == ROLLED_BACK) {
        result.put("node_id", observer.own().id());
      }
      throw e;
    }
    NodeState node =
        transition.isEmpty()
            ? seen.own()
            : observer.waiter().read("the node's state", observer::own);
    if (transition.isPresent()
        && own.isEmpty()
        && desired.addressing() != DesiredNetwork.Addressing.AUTO
        && !desired.isMetBy(node.gwbridge().map(NetworkCopy::spec))) {
      result.warn(
          "The daemon has given the new bridge an option that was to be removed, so the next run"
              + " will rebuild it again. Take that out of default-network-opts in daemon.json.");
    }
    MeshEvidence.Verified verified = MeshEvidence.ofBridge(node, diagnosis.ingressId());
    if (verified.verified() == MeshEvidence.How.NO) {
      result.warn(
          "Node " + verified.evidence() + ". Run swarm_ingress on a manager to repair that.");
    }
    result.put("node_id", node.id());
    result.put("nodes", List.of(verified));
    NetworkSettings.report(session, "gwbridge", before, node.gwbridge().map(NetworkCopy::spec));
  }
}
