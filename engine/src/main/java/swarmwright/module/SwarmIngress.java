package swarmwright.module;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import swarmwright.cluster.ClusterState;
import swarmwright.cluster.MeshEvidence;
import swarmwright.cluster.Observation;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.observe.Observer;
import swarmwright.plan.NetworkRef;
import swarmwright.plan.Plan;
import swarmwright.plan.Unfinished;
import swarmwright.planner.Intent;
import swarmwright.planner.NetworkOptions;
import swarmwright.planner.Planner;
import swarmwright.planner.SettingsWish;
import swarmwright.planner.Wish;
import swarmwright.protocol.Args;
import swarmwright.protocol.Option;
import swarmwright.protocol.Result;
import swarmwright.run.Outcome;
import swarmwright.run.RunOptions;
import swarmwright.run.Runner;
import swarmwright.run.Session;
import swarmwright.safety.Accept;

/** The module {@code swarm_ingress}. Settings that are left out are kept. */
public final class SwarmIngress implements Operation {
  enum State {
    PRESENT,
    ABSENT
  }

  private static final Option<State> STATE = Option.choice("state", State.class).orElse("present");
  private static final Option<String> NAME = Option.text("name");
  private static final Option<Boolean> ENCRYPTED = Option.flag("encrypted");
  private static final Option<Map<String, String>> LABELS =
      Option.textMap("labels").orElse(Map.of());
  private static final Option<List<String>> REMOVE_LABELS =
      Option.textList("remove_labels").orElse(List.of());

  @Override
  public String name() {
    return "swarm_ingress";
  }

  @Override
  public List<Option<?>> options() {
    return Operation.all(
        NetworkSettings.OPTIONS,
        STATE,
        NAME,
        ENCRYPTED,
        LABELS,
        REMOVE_LABELS,
        NetworkOptions.STRATEGY,
        RunOptions.NODES);
  }

  static Intent.OfNetwork intent(Args args) {
    Wish wish =
        NetworkSettings.wish(
            args,
            Optional.of(NetworkSpec.blank("ingress", "overlay", true))
                .filter(unused -> args.get(STATE) == State.PRESENT),
            args.find(NAME),
            args.find(ENCRYPTED),
            new SettingsWish.Edit(args.get(LABELS), args.get(REMOVE_LABELS)));
    return new Intent.OfNetwork(
        NetworkRef.INGRESS,
        wish,
        args.get(NetworkSettings.FORCE),
        args.get(NetworkOptions.STRATEGY),
        args.get(NetworkSettings.RESERVED),
        Optional.empty(),
        Optional.empty(),
        Optional.empty());
  }

  @Override
  public void perform(Session session) {
    Runner runner = new Runner(session, Optional.empty());
    Plan plan = plan(session, runner);
    Outcome outcome = runner.run(plan);
    plan.parts().stream()
        .flatMap(part -> part.change().replaces().stream())
        .forEach(
            swap -> {
              Optional<NetworkSpec> after = swap.to();
              if (!outcome.isForecast()) {
                Optional<Network> now = runner.observer().read(NetworkRef.INGRESS);
                session.result().put("network_id", now.map(Network::id).orElse(""));
                after = now.map(Network::spec);
              }
              NetworkSettings.report(session, "ingress", swap.from(), after);
            });
  }

  private static Plan plan(Session session, Runner runner) {
    Observer observer = runner.observer();
    Observation own = observer.observe(Optional.of(Observer.Depth.EVERYTHING));
    // Read last: work that began while the swarm was being read may be the cause of what was seen.
    Optional<Unfinished> journal = own.cluster().flatMap(unused -> runner.unfinished());
    Observation seen = observer.withNodes(own, journal.isEmpty());
    Result result = session.result();
    journal.ifPresent(found -> result.put("unfinished", found.account()));
    seen.cluster()
        .ifPresent(
            cluster -> {
              result.put("network_id", cluster.ingress().map(Network::id).orElse(""));
              result.put("published_ports", cluster.publishedPorts());
            });
    Plan plan =
        Planner.plan(
            new Intent(
                List.of(intent(session.args())),
                List.of(),
                Set.of(),
                Optional.empty(),
                observer.waiter().patience(),
                NetworkSettings.ranges(session.args()),
                Accept.in(session.args())),
            seen,
            journal);
    if (plan.parts().stream().allMatch(part -> part.change().swaps().isEmpty())) {
      ClusterState cluster = seen.cluster().orElseThrow();
      reportNodes(result, cluster, seen);
      NetworkSettings.report(
          session,
          "ingress",
          cluster.ingress().map(Network::spec),
          cluster.ingress().map(Network::spec));
    }
    return plan;
  }

  /** For a run with nothing to change. */
  static void reportNodes(Result result, ClusterState cluster, Observation seen) {
    List<MeshEvidence.Verdict> verdicts = cluster.verdicts(seen.nodes());
    result.put("nodes", verdicts.stream().map(MeshEvidence.Verdict::describe).toList());
    verdicts.forEach(
        verdict ->
            verdict
                .fault()
                .ifPresent(fault -> result.warn("Node " + fault + ", so it was not verified.")));
  }
}
