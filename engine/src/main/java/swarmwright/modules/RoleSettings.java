package swarmwright.modules;

import static swarmwright.protocol.RequestCode.INVALID_OPTION;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.pipeline.Pipeline;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.protocol.Result;
import swarmwright.renumber.SavedPlan;

/** What follows from the variables of the role swarm_network, beyond the options that they are. */
record RoleSettings(Args variables) {
  private static final Option<String> STRATEGY = Option.text("strategy");
  private static final Option<List<Map<String, Object>>> OVERLAYS =
      Option.documents("overlays").orElse(List.of());
  private static final Option<Boolean> MANAGE_INGRESS = Option.flag("manage_ingress").orElse(true);
  private static final Option<String> SAVE_PLAN = Option.text("save_plan");
  private static final Option<String> APPLY_PLAN = Option.text("apply_plan");
  private static final Option<String> WAY_BACK = Option.text("way_back");
  private static final Option<Boolean> FORECAST = Option.flag("forecast").orElse(false);
  private static final Option<Boolean> NEEDS_GOAL = Option.flag("needs_goal").orElse(false);

  /** What the play is for. */
  enum Action {
    CONVERGE,
    STATUS,
    ABORT,
    REPAIR
  }

  private static final Option<Action> ACTION =
      Option.choice("action", Action.class).orElse("converge");

  /**
   * A file for the controller to write.
   *
   * @param key where the result has its content
   * @param page the path of the page that goes beside it
   */
  record File(String key, String path, Optional<String> page) {}

  static RoleSettings of(Map<String, Object> given) {
    return new RoleSettings(
        Args.bind(
            List.of(
                ACTION,
                STRATEGY,
                WholeSwarm.MTU,
                Pipeline.RESERVED,
                Pipeline.POOL,
                OVERLAYS,
                MANAGE_INGRESS,
                Pipeline.CHECK_PATHS,
                SAVE_PLAN,
                APPLY_PLAN,
                WAY_BACK,
                FORECAST,
                NEEDS_GOAL),
            given,
            Map.of()));
  }

  /** A bridge's options, with those that the variables imply where it has none of its own. */
  Map<String, Object> bridge(Map<String, Object> own) {
    Map<String, Object> options = new LinkedHashMap<>();
    options.put("keep_ports", variables.find(STRATEGY).orElse("").equalsIgnoreCase("detour"));
    if (variables.get(Pipeline.CHECK_PATHS)) {
      variables.find(WholeSwarm.MTU).ifPresent(mtu -> options.put("swarm_mtu", mtu));
    }
    options.putAll(own);
    return options;
  }

  Action action() {
    return variables.get(ACTION);
  }

  boolean managesIngress() {
    return variables.get(MANAGE_INGRESS);
  }

  boolean onlyPlans() {
    return variables.find(SAVE_PLAN).isPresent();
  }

  void requireGoal() {
    if (action() == Action.ABORT && onlyPlans()) {
      throw new Failure(
          INVALID_OPTION,
          "An abort has no plan to save, and --check shows it. Leave swarm_network_save_plan out."
              + " Nothing was changed.");
    }
    if (variables.get(NEEDS_GOAL)
        && !renumbers()
        && variables.get(OVERLAYS).isEmpty()
        && variables.find(APPLY_PLAN).isEmpty()) {
      throw new Failure(
          INVALID_OPTION,
          "Set swarm_network_reserved_subnets with swarm_network_pool, or swarm_network_mtu,"
              + " swarm_network_overlays or swarm_network_apply_plan. Nothing was changed.");
    }
  }

  /** Adds {@code to_save} to a result that has its plan. */
  void nameFile(Result result) {
    result
        .find("saved_plan", SavedPlan.class)
        .flatMap(plan -> toSave(plan.madeAt(), result.find("way_back", Object.class).isPresent()))
        .ifPresent(file -> result.put("to_save", file));
  }

  /** The saved plan if that is asked for, or else the way back of a run that is to follow. */
  Optional<File> toSave(String madeAt, boolean hasWayBack) {
    Optional<String> path =
        variables
            .find(SAVE_PLAN)
            .or(
                () ->
                    variables.find(WAY_BACK).filter(any -> hasWayBack && !variables.get(FORECAST)))
            .map(typed -> typed.replace("{time}", madeAt.replace(":", "")));
    return path.map(
        file ->
            onlyPlans()
                ? new File(
                    "saved_plan", file, Optional.of(file.replaceFirst("\\.json$", "") + ".html"))
                : new File("way_back", file, Optional.empty()));
  }

  private boolean renumbers() {
    return Forecast.isAskedFor(variables) || variables.find(WholeSwarm.MTU).isPresent();
  }
}
