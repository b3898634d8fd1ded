package swarmwright.ingress;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import swarmwright.docker.NetworkSpec;
import swarmwright.node.NodeViews;
import swarmwright.node.Outcome;
import swarmwright.node.Settings;
import swarmwright.plan.Lock;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Operation;
import swarmwright.plan.Run;
import swarmwright.protocol.Args;
import swarmwright.protocol.Option;
import swarmwright.replace.Replacer;
import swarmwright.replace.Stage;
import swarmwright.replace.Strategy;
import swarmwright.replace.Subject;

/** Converges the ingress network. Settings that are left out are kept. */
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
  private static final Option<Strategy> STRATEGY =
      Option.choice("strategy", Strategy.class).orElse("refuse");
  private static final Option<Stage> STAGE = Option.choice("stage", Stage.class).orElse("all");

  private static final String ENCRYPTED_KEY = "encrypted";

  @Override
  public String name() {
    return "swarm_ingress";
  }

  @Override
  public List<Option<?>> options() {
    return Stream.concat(
            Settings.OPTIONS.stream(),
            Stream.of(
                STATE,
                NAME,
                ENCRYPTED,
                LABELS,
                REMOVE_LABELS,
                STRATEGY,
                NodeViews.NODES,
                NodeViews.REPORTS,
                Run.WAIT_TIMEOUT,
                STAGE,
                Lock.RUN_ID))
        .toList();
  }

  @Override
  public void perform(Run run) {
    Args args = run.args();
    Stage stage = args.get(STAGE);
    Outcome outcome =
        new Replacer(run, Subject.ingress(), args.get(STRATEGY))
            .converge(
                (current, obstacles) ->
                    args.get(STATE) == State.ABSENT
                        ? Optional.empty()
                        : Optional.of(wanted(args, current, obstacles)),
                args.get(Settings.FORCE),
                stage,
                stage == Stage.ALL ? Optional.empty() : Optional.of(args.get(Lock.RUN_ID)));
    run.result().put("ingress", Settings.describe(outcome.after()));
    run.diff(Settings.describe(outcome.before()), Settings.describe(outcome.after()));
  }

  private static NetworkSpec wanted(Args args, Optional<NetworkSpec> current, Obstacles obstacles) {
    NetworkSpec spec =
        Settings.apply(
            args, current.orElse(NetworkSpec.blank("ingress", "overlay", true)), obstacles);
    Map<String, String> options = new TreeMap<>(spec.options());
    // Docker encrypts whenever the key is there, even with the value "false".
    String typed = options.get(ENCRYPTED_KEY);
    boolean typedOff =
        typed != null
            && typed.matches("(?i)false|no|off|0")
            && !typed.equals(current.map(old -> old.options().get(ENCRYPTED_KEY)).orElse(null));
    if (args.find(ENCRYPTED).orElse(typed != null && !typedOff)) {
      options.putIfAbsent(ENCRYPTED_KEY, "");
    } else {
      options.remove(ENCRYPTED_KEY);
    }
    Map<String, String> labels = new TreeMap<>(spec.labels());
    args.get(REMOVE_LABELS).forEach(labels::remove);
    labels.putAll(args.get(LABELS));
    return spec.with(args.find(NAME).orElse(spec.name()), spec.pools(), options, labels);
  }
}
