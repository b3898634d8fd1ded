package swarmwright.audit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import swarmwright.address.Subnet;
import swarmwright.docker.Docker;
import swarmwright.docker.DockerCode;
import swarmwright.docker.DockerException;
import swarmwright.docker.Documents;
import swarmwright.node.AddressGuard;
import swarmwright.node.NodeCode;
import swarmwright.node.NodeViews;
import swarmwright.plan.Operation;
import swarmwright.plan.Run;
import swarmwright.plan.Words;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.protocol.RequestCode;

/** The module {@code swarm_network_info}. It only reads. */
public final class SwarmNetworkInfo implements Operation {
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

  private static final Option<List<String>> EXPECTED =
      Option.textList("expected_nodes").orElse(List.of());
  private static final Option<List<String>> SYSTEM_LABELS =
      Option.textList("system_labels").orElse(List.of("system", "*.system"));
  private static final Option<Duration> SETTLE_TIME = Option.seconds("settle_time", 0).orElse(10);
  private static final Option<Boolean> SURVEY_ONLY = Option.flag("survey_only").orElse(false);
  private static final Option<List<Map<String, Object>>> SURVEYS =
      Option.documents("surveys").orElse(List.of());

  private record Look(Audit audit, List<Finding> findings) {}

  @Override
  public String name() {
    return "swarm_network_info";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(
        NodeViews.NODES,
        AddressGuard.RESERVED_SUBNETS,
        EXPECTED,
        SYSTEM_LABELS,
        SETTLE_TIME,
        SURVEY_ONLY,
        SURVEYS);
  }

  @Override
  public void perform(Run run) {
    List<Subnet> reserved = reserved(run.args());
    if (run.args().get(SURVEY_ONLY)) {
      run.result().put("survey", Documents.toMap(survey(run, run.docker())));
      return;
    }
    List<Survey> given = given(run.args());
    Duration start = run.time().uptime();
    Look look = look(run, given, reserved);
    List<Finding> findings = look.findings();
    // What may pass is reported only if every look for settle_time has shown it.
    while (findings.stream().anyMatch(finding -> finding.fault().mayPass())
        && !run.time().hasPassed(run.args().get(SETTLE_TIME), start)) {
      Set<String> earlier = findings.stream().map(Finding::id).collect(Collectors.toSet());
      run.time().sleep(BETWEEN_LOOKS);
      look = look(run, given, reserved);
      findings =
          look.findings().stream()
              .filter(finding -> !finding.fault().mayPass() || earlier.contains(finding.id()))
              .toList();
    }
    run.result().put("findings", findings.stream().map(Finding::describe).toList());
    look.audit().report(run.result());
  }

  private static Look look(Run run, List<Survey> given, List<Subnet> reserved) {
    Map<String, Survey> surveys = new LinkedHashMap<>();
    Optional<Docker> manager = Optional.empty();
    for (String host : NodeViews.hosts(run)) {
      Survey survey = survey(run, run.docker(host));
      surveys.putIfAbsent(survey.key(), survey);
      if (manager.isEmpty() && survey.report().manager()) {
        manager = Optional.of(run.docker(host));
      }
    }
    given.forEach(
        survey ->
            surveys.merge(
                survey.key(), survey, (live, older) -> live.report().seesHost() ? live : older));
    List<Finding> findings = new ArrayList<>();
    Optional<Cluster> cluster = manager.flatMap(docker -> cluster(docker, findings));
    if (cluster.isEmpty() && !run.args().get(EXPECTED).isEmpty()) {
      run.result().warn("expected_nodes was not checked: that needs a manager.");
    }
    Audit audit = new Audit(new Snapshot(cluster, List.copyOf(surveys.values())), reserved);
    findings.addAll(audit.findings(run.args().get(EXPECTED)));
    return new Look(audit, findings);
  }

  private static Survey survey(Run run, Docker docker) {
    return Survey.take(
        docker,
        docker.connection().host().equals(run.docker().connection().host()),
        new SystemLabels(run.args().get(SYSTEM_LABELS)));
  }

  private static Optional<Cluster> cluster(Docker manager, List<Finding> findings) {
    try {
      return Optional.of(Cluster.read(manager));
    } catch (DockerException e) {
      if (!e.isTransient() || e.code() == DockerCode.DAEMON_UNREACHABLE) {
        throw e;
      }
      findings.add(
          new Finding(
              Fault.NO_QUORUM,
              "swarm",
              List.of(),
              "The managers do not answer for the swarm. " + e.getMessage(),
              "Bring back more than half of the managers. If they are lost, run docker swarm init"
                  + " --force-new-cluster on one that is left"));
      return Optional.empty();
    }
  }

  private static List<Subnet> reserved(Args args) {
    try {
      return args.get(AddressGuard.RESERVED_SUBNETS).stream().map(Subnet::parse).toList();
    } catch (IllegalArgumentException e) {
      throw new Failure(
          NodeCode.INVALID_SUBNET,
          "In reserved_subnets, " + Words.sentence(String.valueOf(e.getMessage())));
    }
  }

  private static List<Survey> given(Args args) {
    try {
      return args.get(SURVEYS).stream()
          .map(document -> Documents.fromMap(document, Survey.class))
          .toList();
    } catch (IllegalArgumentException e) {
      throw new Failure(
          RequestCode.INVALID_OPTION,
          "Each entry of option \"surveys\" must be a \"survey\" that swarm_network_info returned"
              + " with survey_only.");
    }
  }
}
