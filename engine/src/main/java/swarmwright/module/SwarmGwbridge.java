package swarmwright.module;

import static swarmwright.protocol.ErrorCode.ROLLED_BACK;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.cluster.Diagnosis;
import swarmwright.cluster.MeshEvidence;
import swarmwright.cluster.NetworkCopy;
import swarmwright.cluster.NodeState;
import swarmwright.cluster.Observation;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.observe.Observer;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Swap;
import swarmwright.plan.Unfinished;
import swarmwright.planner.Intent;
import swarmwright.planner.MemberOptions;
import swarmwright.planner.SettingsWish;
import swarmwright.planner.Wish;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.protocol.Result;
import swarmwright.run.RunOptions;
import swarmwright.run.Session;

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
          RunOptions.RESTART_COMMAND,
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
        RunOptions.DAEMON_CONFIG);
  }

  static Intent.BridgeRules rules(
      Args args, boolean force, Rebuild.Method method, boolean keepsPorts) {
    return new Intent.BridgeRules(
        force,
        method,
        args.get(RESTART_CONTAINERS),
        args.get(ALLOW_DOWNTIME),
        keepsPorts,
        args.get(NetworkSettings.RESERVED),
        MemberOptions.addresses(args));
  }

  static Intent.BridgeRules rules(Args args) {
    return rules(args, args.get(NetworkSettings.FORCE), args.get(STRATEGY), args.get(KEEP_PORTS));
  }

  static SettingsWish wish(Args args) {
    return NetworkSettings.wish(
        args,
        Optional.of(Diagnosis.DEFAULT),
        Optional.empty(),
        Optional.empty(),
        SettingsWish.Edit.NONE);
  }

  @Override
  public void perform(Session session) {
    Pipeline pipeline = new Pipeline(session, session.args().find(RunOptions.MANAGER_HOST));
    Intent.BridgeRules rules = rules(session.args());
    Wish wish = wish(session.args());
    Result result = session.result();
    Optional<Unfinished> own = pipeline.runner().unfinishedOnNode(Network.GWBRIDGE);
    own.ifPresent(found -> result.put("unfinished", found.account()));
    if (!pipeline.runner().revive()) {
      Optional<Swap> swap = own.flatMap(found -> found.change().replaces());
      own.ifPresent(found -> result.put("reasons", List.of("unfinished")));
      NetworkSettings.report(session, "gwbridge", swap.flatMap(Swap::from), swap.flatMap(Swap::to));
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
                        wish.target(diagnosis.bridge(), new Obstacles()).orElseThrow(),
                        wish.isMetBy(diagnosis.bridge()),
                        rules.force())
                    .stream())
            .map(reason -> reason.name().toLowerCase(Locale.ROOT))
            .toList());

    Plan plan = pipeline.plan(survey, List.of(), List.of(pipeline.bridge(seen, wish, rules, own)));
    Optional<Rebuild> rebuild =
        plan.changes().stream()
            .filter(Rebuild.class::isInstance)
            .map(Rebuild.class::cast)
            .findFirst();
    result.put("disruptive", rebuild.filter(Rebuild::isDisruptive).isPresent());
    rebuild.ifPresent(
        change -> result.put("strategy", change.method().name().toLowerCase(Locale.ROOT)));
    Optional<Swap> swap = rebuild.flatMap(Rebuild::replaces);
    if (wish.addressing() == Wish.Addressing.AUTO
        && own.isEmpty()
        && swap.filter(each -> !each.from().equals(each.to())).isPresent()) {
      result.put("reasons", List.of(diagnosis.bridge().isEmpty() ? "missing" : "settings"));
    }
    Optional<NetworkSpec> before = swap.map(Swap::from).orElse(diagnosis.bridge());
    try {
      if (pipeline.apply(plan, seen) && swap.isPresent()) {
        NetworkSettings.report(session, "gwbridge", before, swap.get().to());
        return;
      }
    } catch (Failure e) {
      if (e.code() == ROLLED_BACK) {
        result.put("node_id", observer.own().id());
      }
      throw e;
    }
    NodeState node =
        swap.isEmpty() ? seen.own() : observer.waiter().read("the node's state", observer::own);
    if (swap.isPresent()
        && own.isEmpty()
        && wish.addressing() != Wish.Addressing.AUTO
        && !wish.isMetBy(node.gwbridge().map(NetworkCopy::spec))) {
      result.warn(
          "The daemon has given the new bridge an option that was to be removed, so the next run"
              + " will rebuild it again. Take that out of default-network-opts in daemon.json.");
    }
    MeshEvidence.Verified verified = MeshEvidence.ofBridge(node, diagnosis.ingressId());
    if (verified.verified().equals("no")) {
      result.warn(
          "Node " + verified.evidence() + ". Run swarm_ingress on a manager to repair that.");
    }
    result.put("node_id", node.id());
    result.put("nodes", List.of(verified));
    NetworkSettings.report(session, "gwbridge", before, node.gwbridge().map(NetworkCopy::spec));
  }
}
