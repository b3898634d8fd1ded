package swarmwright.modules;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import swarmwright.audit.Survey;
import swarmwright.docker.Swarm;
import swarmwright.gwbridge.BridgeIntent;
import swarmwright.gwbridge.Rebuild;
import swarmwright.network.DesiredSettings;
import swarmwright.observe.Observer;
import swarmwright.pipeline.Pipeline;
import swarmwright.plan.Plan;
import swarmwright.plan.Refusal;
import swarmwright.plan.Verdict;
import swarmwright.protocol.Args;
import swarmwright.protocol.Words;
import swarmwright.renumber.Goal;
import swarmwright.renumber.HostSurvey;
import swarmwright.renumber.RenumberPlanner;
import swarmwright.renumber.SwarmSnapshot;
import swarmwright.run.Envelope;
import swarmwright.run.RunOptions;
import swarmwright.run.Session;
import swarmwright.safety.Accept;
import swarmwright.services.Strategy;
import swarmwright.swarm.Diagnosis;

/**
 * The verdicts that a renumbering would give, for the audit. It makes that very plan, and only
 * reads.
 */
final class Forecast {
  private final Session session;
  private final Observer reader;
  private final WholeSwarm swarm;

  Forecast(Session session) {
    this.session = session;
    Observer observer = session.observer();
    reader = new Observer(observer.daemons().readOnly(), observer.waiter());
    swarm = new WholeSwarm(new Pipeline(session, Optional.empty()), reader);
  }

  static boolean isAskedFor(Args args) {
    return !args.get(Pipeline.RESERVED).isEmpty() && !args.get(Pipeline.POOL).isEmpty();
  }

  String ownSurvey() {
    return Envelope.wrap(swarm.withServer(survey(reader.daemons().own())));
  }

  private HostSurvey survey(String host) {
    BridgeIntent.Rules rules =
        new BridgeIntent.Rules(
            false,
            Rebuild.Method.RESTART,
            true,
            session.args().get(SwarmGwbridge.ALLOW_DOWNTIME),
            false,
            session.args().get(Pipeline.RESERVED),
            new Swarm.Addresses("", "", ""));
    return swarm.survey(host, DesiredSettings.keeping(Diagnosis.DEFAULT), rules, Optional.empty());
  }

  List<Verdict> verdicts(List<Survey> given) {
    Map<String, HostSurvey> hosts = new LinkedHashMap<>();
    given.stream()
        .flatMap(survey -> survey.forPlanning().stream())
        .map(text -> Envelope.open(text, HostSurvey.class))
        .forEach(host -> hosts.put(host.node().key(), host));
    reader.daemons().hosts().stream()
        .map(this::survey)
        .forEach(host -> hosts.putIfAbsent(host.node().key(), host));
    try {
      SwarmSnapshot snapshot = swarm.snapshot(hosts, Map.of());
      List<String> unread =
          hosts.entrySet().stream()
              .filter(host -> snapshot.seen().servers().isPostponed(host.getKey()))
              .map(host -> host.getValue().node().hostname())
              .toList();
      if (!unread.isEmpty()) {
        session
            .result()
            .warn(
                "The verdicts leave out the firewall and the sockets of "
                    + Words.some("node", unread)
                    + ". Reading those takes root on the node.");
      }
      return plan(snapshot).verdicts();
    } catch (Refusal refusal) {
      if (refusal.verdicts().isEmpty()) {
        session
            .result()
            .warn(
                "A renumbering would be refused, and the verdicts may be incomplete. "
                    + refusal.reason());
      }
      return refusal.verdicts();
    }
  }

  private Plan plan(SwarmSnapshot snapshot) {
    Args args = session.args();
    List<String> reserved = args.get(Pipeline.RESERVED);
    Goal goal =
        new Goal(
            Optional.of(WholeSwarm.keepingIngress(snapshot, Strategy.STOP, reserved)),
            List.of(),
            Strategy.STOP,
            reserved,
            args.get(Pipeline.POOL),
            Optional.empty(),
            Accept.in(args),
            false,
            List.of());
    return RenumberPlanner.plan(
        goal, snapshot, Set.of(snapshot.seen().info().nodeId()), args.get(RunOptions.WAIT_TIMEOUT));
  }
}
