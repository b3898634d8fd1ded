package swarmwright.modules;

import static swarmwright.protocol.ErrorCode.NOT_A_MANAGER;
import static swarmwright.protocol.RequestCode.INVALID_OPTION;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import swarmwright.audit.RepairPlanner;
import swarmwright.docker.Connection;
import swarmwright.gwbridge.DaemonOptions;
import swarmwright.gwbridge.DaemonRevival;
import swarmwright.network.DesiredSettings;
import swarmwright.pipeline.Pipeline;
import swarmwright.plan.Plan;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.protocol.Words;
import swarmwright.renumber.HostSurvey;
import swarmwright.renumber.SavedPlan;
import swarmwright.renumber.SwarmSnapshot;
import swarmwright.run.Dispatch;
import swarmwright.run.Envelope;
import swarmwright.run.Mailbox.Answer;
import swarmwright.run.Play;
import swarmwright.run.RunOptions;
import swarmwright.run.Session;
import swarmwright.swarm.Member;
import swarmwright.swarm.NodeState;

/**
 * The module {@code swarm_converge}: one host's part in a run over a whole swarm. A manager plans
 * it from the hosts' surveys and then leads it, and each node does the work that it is given.
 */
public final class SwarmConverge implements Operation {
  private static final Option<String> HOST = Option.text("host").required();
  private static final Option<String> RUN_KEY = Option.text("run_key").required().secret();
  private static final Option<Map<String, Object>> SURVEY = Option.document("survey");
  private static final Option<Map<String, Object>> ROLE = Option.document("role").orElse(Map.of());
  private static final Option<String> SWARM_MTU = Option.text("swarm_mtu");
  private static final Option<String> HANDOVER = Option.text("handover");
  private static final Option<String> WORK = Option.text("work");
  private static final Option<String> MAILBOX = Option.text("mailbox");
  private static final Option<String> PLAN_FILE = Option.text("plan_file");
  private static final Option<String> WAY_BACK = Option.text("way_back");
  private static final Option<List<Map<String, Object>>> ANSWERS =
      Option.documents("answers").orElse(List.of());
  private static final Option<Map<String, Object>> INGRESS = Option.document("ingress");
  private static final Option<Map<String, Object>> RENUMBER =
      Option.document("renumber").orElse(Map.of());
  private static final Option<List<Map<String, Object>>> FINDINGS =
      Option.documents("findings").orElse(List.of());
  private static final Option<List<String>> HOOK_FAILED_ON =
      Option.textList("hook_failed_on").orElse(List.of());
  private static final Option<Boolean> PLAN_ONLY = Option.flag("plan_only").orElse(false);

  @Override
  public String name() {
    return "swarm_converge";
  }

  @Override
  public List<Option<?>> options() {
    return Operation.all(
        Pipeline.withOptions(List.of(HOST)),
        RUN_KEY,
        SURVEY,
        ROLE,
        HANDOVER,
        WORK,
        MAILBOX,
        WAY_BACK,
        PLAN_FILE,
        ANSWERS,
        INGRESS,
        RENUMBER,
        FINDINGS,
        PLAN_ONLY,
        HOOK_FAILED_ON,
        DaemonOptions.DAEMON_CONFIG,
        DaemonOptions.RESTART_COMMAND,
        RunOptions.UNLOCK_KEY,
        RunOptions.STATE_DIR,
        RunOptions.WAIT_TIMEOUT);
  }

  @Override
  public void perform(Session session) {
    session.result().spellOptions(RoleVariableNames::of);
    Args args = session.args();
    args.find(MAILBOX).map(Path::of).ifPresent(session::reportTo);
    List<Answer> answers =
        args.documents(ANSWERS, Answer.class, "a \"host\" with its \"reply\" and \"msg\"");
    Pipeline pipeline = new Pipeline(session, Optional.empty());
    Dispatch dispatch = new Dispatch(session, pipeline.runner(), args.get(HOST), args.get(RUN_KEY));
    boolean isStatus = RoleSettings.of(args.get(ROLE)).action() == RoleSettings.Action.STATUS;
    if (isStatus && args.find(SURVEY).isPresent()) {
      new StatusReport(session, pipeline.runner()).survey(args.get(HOST));
    } else if (isStatus) {
      new StatusReport(session, pipeline.runner()).report(args.get(HOST), answers);
    } else if (args.find(SURVEY).isPresent()) {
      survey(session, pipeline);
    } else if (args.find(WORK).isPresent()) {
      dispatch.work(args.get(WORK));
    } else if (args.find(HANDOVER).isPresent()) {
      dispatch.lead(args.get(HANDOVER), answers, args.get(HOOK_FAILED_ON), args.find(WAY_BACK));
    } else {
      plan(session, pipeline, dispatch, answers);
    }
  }

  private static void survey(Session session, Pipeline pipeline) {
    Args args = session.args();
    Args bridge =
        optionsOf(
            Operation.all(SwarmGwbridge.settings(), SWARM_MTU),
            RoleSettings.of(args.get(ROLE)).bridge(args.get(SURVEY)));
    DesiredSettings desired = SwarmGwbridge.desired(bridge);
    if (RoleSettings.of(args.get(ROLE)).action() == RoleSettings.Action.ABORT) {
      Recovery.requireIdleNode(pipeline.runner());
    }
    DaemonRevival.revive(pipeline.runner());
    WholeSwarm swarm = new WholeSwarm(pipeline);
    HostSurvey survey =
        swarm.withServer(
            swarm.survey(
                args.get(Connection.HOST),
                desired,
                SwarmGwbridge.rules(bridge),
                bridge.find(SWARM_MTU)));
    if (survey.node().manager()) {
      session.result().put("next", List.of(args.get(HOST)));
    }
    session.result().put("reply", Envelope.wrap(survey));
  }

  /** Binds the options of another module, which one of this module's options holds as a mapping. */
  private static Args optionsOf(List<Option<?>> options, Map<String, Object> given) {
    return Args.bind(
        Stream.concat(options.stream(), Connection.OPTIONS.stream()).toList(), given, Map.of());
  }

  private static void plan(
      Session session, Pipeline pipeline, Dispatch dispatch, List<Answer> answers) {
    Args args = session.args();
    RoleSettings role = RoleSettings.of(args.get(ROLE));
    role.requireGoal();
    Map<String, HostSurvey> hosts = new LinkedHashMap<>();
    Map<String, String> unread = new LinkedHashMap<>();
    for (Answer answer : answers) {
      answer
          .open(HostSurvey.class)
          .ifPresentOrElse(
              reply -> hosts.put(answer.host(), reply),
              () -> unread.putIfAbsent(answer.host(), Words.sentence(answer.msg())));
    }
    hosts.keySet().removeAll(unread.keySet());
    List<String> managers =
        new ArrayList<>(
            hosts.keySet().stream()
                .filter(host -> Objects.requireNonNull(hosts.get(host)).node().manager())
                .toList());
    if (managers.isEmpty()
        && !hosts.isEmpty()
        && answers.stream().noneMatch(answer -> answer.host().equals(args.get(HOST)))) {
      dispatch.offerToLead();
      managers.add(args.get(HOST));
    }
    if (managers.isEmpty()) {
      throw new Failure(
          NOT_A_MANAGER,
          ("Neither the play nor the rest of its inventory group has a swarm manager that answers,"
                  + " so nothing was changed. "
                  + String.join(" ", unread.values()))
              .strip());
    }

    Optional<Args> ingress =
        args.find(INGRESS)
            .filter(given -> role.managesIngress())
            .map(given -> optionsOf(SwarmIngress.settings(), given));
    Duration patience = ingress.orElse(args).get(RunOptions.WAIT_TIMEOUT);
    args.find(PLAN_FILE).ifPresent(file -> requirePlan(file, args.get(RENUMBER).get("apply_plan")));
    Args goal = Args.bind(WholeSwarm.GOAL, args.get(RENUMBER), Map.of());
    dispatch.connect();
    if (!unread.isEmpty()) {
      // A node may be away because another run is restarting it.
      pipeline.runner().refuseIfLocked();
    }
    WholeSwarm swarm = new WholeSwarm(pipeline);
    SwarmSnapshot snapshot = swarm.snapshot(hosts, unread);
    Set<String> managerIds = new HashSet<>(Set.of(snapshot.seen().info().nodeId()));
    hosts.values().stream()
        .map(HostSurvey::node)
        .filter(NodeState::manager)
        .forEach(node -> managerIds.add(node.id()));
    Recovery recovery = new Recovery(pipeline, goal, snapshot, managerIds, patience);
    Plan plan =
        switch (role.action()) {
          case ABORT -> recovery.abort(answers);
          case REPAIR ->
              recovery.repair(
                  args.documents(FINDINGS, RepairPlanner.Reported.class, "a finding of the audit"));
          default ->
              swarm.plan(
                  goal, ingress.map(SwarmIngress::intent), snapshot, managerIds, patience, role);
        };
    role.nameFile(session.result());
    if (args.get(PLAN_ONLY) || role.onlyPlans()) {
      pipeline.runner().show(plan);
      return;
    }
    Map<String, Member> members = new LinkedHashMap<>();
    hosts.forEach(
        (name, host) ->
            members.put(name, Member.of(host.survey().info(), host.survey().joinedWith())));
    pipeline.apply(
        plan,
        snapshot.seen(),
        dispatch,
        new Play(
            members,
            managers,
            role.action() == RoleSettings.Action.CONVERGE ? unread : Map.of(),
            patience.toSeconds()));
  }

  /** Blank text would count as unset, and so a plan would be made that nobody has reviewed. */
  private static void requirePlan(String file, @Nullable Object content) {
    String subject = "The file " + file;
    if (Objects.toString(content, "").isBlank()) {
      throw new Failure(
          INVALID_OPTION, subject + " is empty, and no saved plan. Nothing was changed.");
    }
    Map<String, Object> document;
    try {
      document = WholeSwarm.document(Objects.requireNonNull(content));
    } catch (Failure notJson) {
      throw new Failure(
          INVALID_OPTION,
          subject + " is no saved plan. " + notJson.reason() + " Nothing was changed.");
    }
    SavedPlan.read(document, subject);
  }
}
