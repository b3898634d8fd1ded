package swarmwright.modules;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.address.Claim;
import swarmwright.audit.Auditor;
import swarmwright.audit.Survey;
import swarmwright.gwbridge.DaemonOptions;
import swarmwright.network.AddressGuards;
import swarmwright.pipeline.Pipeline;
import swarmwright.plan.Obstacles;
import swarmwright.probe.Paths;
import swarmwright.probe.Probe;
import swarmwright.probe.ProbeIdentity;
import swarmwright.protocol.Args;
import swarmwright.protocol.Option;
import swarmwright.run.Envelope;
import swarmwright.run.RunOptions;
import swarmwright.run.Session;
import swarmwright.safety.Accept;

/** The module {@code swarm_network_info}. It only reads. */
public final class SwarmNetworkInfo implements Operation {

  private static final Option<List<String>> EXPECTED =
      Option.textList("expected_nodes").orElse(List.of());
  private static final Option<List<String>> SYSTEM_LABELS =
      Option.textList("system_labels").orElse(List.of("system", "*.system"));
  private static final Option<Duration> SETTLE_TIME = Option.seconds("settle_time", 0).orElse(10);
  private static final Option<Boolean> SURVEY_ONLY = Option.flag("survey_only").orElse(false);
  private static final Option<List<Map<String, Object>>> SURVEYS =
      Option.documents("surveys").orElse(List.of());
  private static final Option<Boolean> START_PROBE = Option.flag("start_probe").orElse(false);

  @Override
  public String name() {
    return "swarm_network_info";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(
        RunOptions.NODES,
        Pipeline.RESERVED,
        Pipeline.POOL,
        Accept.OPTION,
        SwarmGwbridge.ALLOW_DOWNTIME,
        DaemonOptions.DAEMON_CONFIG,
        EXPECTED,
        SYSTEM_LABELS,
        SETTLE_TIME,
        SURVEY_ONLY,
        SURVEYS,
        START_PROBE,
        SwarmNetworkProbe.PROBES);
  }

  @Override
  public void perform(Session session) {
    Args args = session.args();
    Obstacles obstacles = new Obstacles();
    List<Claim> reserved = AddressGuards.reserved(args.get(Pipeline.RESERVED), obstacles);
    obstacles.refuseIfAny("audit the swarm");
    List<Survey> given =
        args.documents(
            SURVEYS,
            Survey.class,
            "a \"survey\" that swarm_network_info returned with survey_only");
    boolean forecasts = Forecast.isAskedFor(args);
    Auditor auditor =
        new Auditor(
            session.observer(),
            args.get(SYSTEM_LABELS),
            paths(session),
            forecasts && !args.get(SURVEY_ONLY) ? new Forecast(session).verdicts(given) : List.of(),
            Optional.of(args.get(DaemonOptions.DAEMON_CONFIG))
                .filter(unused -> !reserved.isEmpty()));
    if (args.get(START_PROBE)) {
      session
          .result()
          .put("probe", Envelope.wrap(ProbeIdentity.of(session.observer().daemons().node())));
    }
    if (args.get(SURVEY_ONLY)) {
      Survey own = auditor.ownSurvey();
      session.result().put("survey", forecasts ? own.with(new Forecast(session).ownSurvey()) : own);
    } else {
      auditor.audit(given, reserved, args.get(EXPECTED), args.get(SETTLE_TIME), session.result());
    }
  }

  /** What the probes show of the swarm that this daemon is in. */
  private static Optional<Paths> paths(Session session) {
    List<Probe> all = SwarmNetworkProbe.given(session.args());
    if (all.isEmpty()) {
      return Optional.empty();
    }
    String id = session.observer().daemons().node().info().nodeId();
    Probe own =
        all.stream().filter(probe -> probe.self().id().equals(id)).findFirst().orElse(all.get(0));
    return Optional.of(own.paths(all));
  }
}
