package swarmwright.modules;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.docker.DockerException;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.network.DesiredNetwork;
import swarmwright.network.DesiredSettings;
import swarmwright.network.NetworkIntent;
import swarmwright.network.NetworkOptions;
import swarmwright.pipeline.Pipeline;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Plan;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.protocol.Result;
import swarmwright.run.RunOptions;
import swarmwright.run.Session;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.NetworkRef;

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
    return Pipeline.withOptions(settings());
  }

  static List<Option<?>> settings() {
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

  static NetworkIntent intent(Args args) {
    DesiredNetwork desired =
        NetworkSettings.desired(
            args,
            Optional.of(NetworkSpec.blank("ingress", "overlay", true))
                .filter(unused -> args.get(STATE) == State.PRESENT),
            args.find(NAME),
            args.find(ENCRYPTED),
            new DesiredSettings.Edit(args.get(LABELS), args.get(REMOVE_LABELS)));
    return NetworkIntent.ingress(
        desired,
        args.get(NetworkSettings.FORCE),
        args.get(NetworkOptions.STRATEGY),
        args.get(Pipeline.RESERVED));
  }

  @Override
  public void perform(Session session) {
    Pipeline pipeline = new Pipeline(session, Optional.empty());
    Pipeline.Survey survey = pipeline.survey();
    Result result = session.result();
    Optional<Network> before = survey.seen().cluster().flatMap(ClusterState::ingress);
    survey.journal().ifPresent(found -> result.put("unfinished", found.account()));
    survey
        .seen()
        .cluster()
        .ifPresent(
            cluster -> {
              reportId(result, before);
              result.put("published_ports", cluster.publishedPorts());
            });
    Plan plan = pipeline.plan(survey, List.of(intent(session.args())), List.of());
    Optional<NetworkTransition> transition =
        plan.aims().stream().flatMap(change -> change.replaces().stream()).findFirst();
    if (transition.isEmpty()) {
      pipeline.reportNodes(survey.seen());
    }
    boolean isForecast;
    try {
      isForecast = pipeline.apply(plan, survey.seen());
    } catch (Failure e) {
      if (result.isChanged() && transition.isPresent()) {
        correctId(pipeline, result);
      }
      throw e;
    }
    Optional<NetworkSpec> after =
        transition.map(NetworkTransition::to).orElse(before.map(Network::spec));
    if (transition.isPresent() && !isForecast) {
      Optional<Network> now = pipeline.observer().read(NetworkRef.INGRESS);
      reportId(result, now);
      after = now.map(Network::spec);
    }
    NetworkSettings.report(
        session, "ingress", transition.map(NetworkTransition::from).orElse(after), after);
  }

  /** Even a network that was put back has a new ID. */
  private static void correctId(Pipeline pipeline, Result result) {
    try {
      reportId(result, pipeline.observer().find(NetworkRef.INGRESS));
    } catch (DockerException unreadable) {
      result.remove("network_id");
    }
  }

  private static void reportId(Result result, Optional<Network> network) {
    result.put("network_id", network.map(Network::id).orElse(""));
  }
}
