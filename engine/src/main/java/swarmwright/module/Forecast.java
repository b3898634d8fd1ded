package swarmwright.module;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import swarmwright.audit.Survey;
import swarmwright.cluster.Diagnosis;
import swarmwright.docker.Swarm;
import swarmwright.observe.Observer;
import swarmwright.plan.Plan;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Refusal;
import swarmwright.plan.Strategy;
import swarmwright.plan.Verdict;
import swarmwright.planner.Intent;
import swarmwright.planner.SettingsWish;
import swarmwright.protocol.Args;
import swarmwright.protocol.Words;
import swarmwright.renumber.Estate;
import swarmwright.renumber.Goal;
import swarmwright.renumber.HostSurvey;
import swarmwright.renumber.Renumbering;
import swarmwright.run.Envelope;
import swarmwright.run.RunOptions;
import swarmwright.run.Session;
import swarmwright.safety.Accept;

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
    return !args.get(NetworkSettings.RESERVED).isEmpty()
        && !args.get(NetworkSettings.POOL).isEmpty();
  }

  String ownSurvey() {
    return Envelope.wrap(swarm.withServer(survey(reader.daemons().own())));
  }

  private HostSurvey survey(String host) {
    Intent.BridgeRules rules =
        new Intent.BridgeRules(
            false,
            Rebuild.Method.RESTART,
            true,
            session.args().get(SwarmGwbridge.ALLOW_DOWNTIME),
            false,
            session.args().get(NetworkSettings.RESERVED),
            new Swarm.Addresses("", "", ""));
    return swarm.survey(host, SettingsWish.keeping(Diagnosis.DEFAULT), rules, Optional.empty());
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
      Estate estate = swarm.estate(hosts, Map.of());
      List<String> unread =
          hosts.entrySet().stream()
              .filter(host -> estate.seen().servers().isPostponed(host.getKey()))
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
      return plan(estate).verdicts();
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

  private Plan plan(Estate estate) {
    Args args = session.args();
    List<String> reserved = args.get(NetworkSettings.RESERVED);
    Goal goal =
        new Goal(
            Optional.of(WholeSwarm.keepingIngress(estate, Strategy.STOP, reserved)),
            List.of(),
            Strategy.STOP,
            reserved,
            args.get(NetworkSettings.POOL),
            Optional.empty(),
            Accept.in(args));
    return Renumbering.plan(
        goal, estate, Set.of(estate.seen().info().nodeId()), args.get(RunOptions.WAIT_TIMEOUT));
  }
}
