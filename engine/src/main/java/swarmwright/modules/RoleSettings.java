package swarmwright.modules;

import static swarmwright.protocol.RequestCode.INVALID_OPTION;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.pipeline.Pipeline;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.protocol.Result;
import swarmwright.renumber.Rollout;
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
  private static final Option<String> MAX_UNAVAILABLE = Option.text("max_unavailable").orElse("1");
  private static final Option<String> BEFORE_NODE = Option.text("before_node");
  private static final Option<String> AFTER_NODE = Option.text("after_node");

  /** The text of the newest file that {@code way_back} could stand for. */
  private static final Option<String> LAST_WAY_BACK = Option.text("last_way_back");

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
                MAX_UNAVAILABLE,
                BEFORE_NODE,
                AFTER_NODE,
                LAST_WAY_BACK,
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

  String maxUnavailable() {
    return variables.get(MAX_UNAVAILABLE);
  }

  Set<Rollout.Hook> hooks() {
    return Stream.of(Rollout.Hook.values())
        .filter(hook -> tasksOf(hook).isPresent())
        .collect(Collectors.toSet());
  }

  private Optional<String> tasksOf(Rollout.Hook hook) {
    return variables.find(hook == Rollout.Hook.BEFORE_NODE ? BEFORE_NODE : AFTER_NODE);
  }

  /** Tells the playbook which file it is to run on which hosts, at each of the run's pauses. */
  void reportStops(Result result, List<Rollout.Stop> stops) {
    if (!stops.isEmpty() && !onlyPlans() && !variables.get(FORECAST)) {
      result.put(
          "hooks",
          stops.stream()
              .map(
                  stop ->
                      Map.of(
                          "name",
                          stop.hook(),
                          "file",
                          tasksOf(stop.hook()).orElseThrow(),
                          "hosts",
                          stop.hosts()))
              .toList());
    }
  }

  /** Nobody has named this file, so one that is no way back is passed over. */
  Optional<SavedPlan> earlierWayBack() {
    try {
      return variables
          .find(LAST_WAY_BACK)
          .map(text -> SavedPlan.read(WholeSwarm.document(text), "It"));
    } catch (Failure unusable) {
      return Optional.empty();
    }
  }

  /**
   * Adds {@code to_save} to a result that has its plan. A way back is named for its job's first
   * run, so later runs write the same file.
   */
  void nameFile(Result result) {
    Optional<SavedPlan> wayBack = result.find("way_back", SavedPlan.class);
    wayBack
        .filter(unused -> !onlyPlans())
        .or(() -> result.find("saved_plan", SavedPlan.class))
        .flatMap(plan -> toSave(plan.madeAt(), wayBack.isPresent()))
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
