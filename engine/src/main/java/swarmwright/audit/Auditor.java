package swarmwright.audit;

import static swarmwright.protocol.ErrorCode.JOURNAL_UNUSABLE;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import swarmwright.address.Claim;
import swarmwright.docker.Docker;
import swarmwright.docker.DockerCode;
import swarmwright.docker.DockerException;
import swarmwright.docker.Swarm;
import swarmwright.docker.SwarmPool;
import swarmwright.docker.SwarmStateFile;
import swarmwright.observe.Observer;
import swarmwright.plan.Unfinished;
import swarmwright.plan.Verdict;
import swarmwright.platform.Time;
import swarmwright.probe.Paths;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Result;
import swarmwright.run.Runner;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.SwarmPools;

/** Reads the swarm for an audit, and reads it again to tell faults from transient states. */
public record Auditor(
    Observer observer,
    List<String> systemLabels,
    Optional<Paths> paths,
    List<Verdict> verdicts,
    Optional<Path> daemonConfig) {
  private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);

  private record Reading(Audit audit, List<Finding> findings, boolean hasCluster) {}

  public Survey ownSurvey() {
    return survey(observer.daemons().node());
  }

  /** Reports a possibly transient finding only if it lasts for all of {@code settleTime}. */
  public void audit(
      List<Survey> given,
      List<Claim> reserved,
      List<String> expected,
      Duration settleTime,
      Result result) {
    Time time = observer.waiter().time();
    Duration start = time.uptime();
    Reading reading = read(given, reserved, expected);
    List<Finding> findings = reading.findings();
    while (findings.stream().anyMatch(finding -> finding.fault().mayPass())
        && !time.hasPassed(settleTime, start)) {
      Set<String> earlier = findings.stream().map(Finding::id).collect(Collectors.toSet());
      time.sleep(POLL_INTERVAL);
      reading = read(given, reserved, expected);
      findings =
          reading.findings().stream()
              .filter(finding -> !finding.fault().mayPass() || earlier.contains(finding.id()))
              .toList();
    }
    if (!reading.hasCluster() && !expected.isEmpty()) {
      result.warn("expected_nodes was not checked: that needs a manager.");
    }
    result.put("findings", findings.stream().map(Finding::describe).toList());
    result.put("verdicts", verdicts);
    reading.audit().report(result);
    paths.ifPresent(
        probed -> {
          result.put("paths", new PathTable(probed).rows());
          result.put("probed_services", new PathTable(probed).services());
          probed.untested().forEach(result::warn);
        });
  }

  private Reading read(List<Survey> given, List<Claim> reserved, List<String> expected) {
    Map<String, Survey> surveys = new LinkedHashMap<>();
    List<Docker> managers =
        observer
            .daemons()
            .readEach(
                true,
                docker -> {
                  Survey survey = survey(docker);
                  surveys.putIfAbsent(survey.key(), survey);
                  return Optional.of(docker).filter(unused -> survey.report().manager());
                })
            .stream()
            .flatMap(Optional::stream)
            .toList();
    for (Survey survey : given) {
      surveys.merge(survey.key(), survey, (live, older) -> live.report().seesHost() ? live : older);
    }
    List<Finding> findings = new ArrayList<>();
    Optional<ClusterState> cluster =
        managers.stream().findFirst().flatMap(manager -> cluster(manager, findings));
    Optional<SwarmPools> pools =
        cluster.map(unused -> pools(managers.get(0).swarm(), surveys.values()));
    cluster.ifPresent(known -> findings.addAll(SwarmPoolChecks.of(known, pools.orElseThrow())));
    List<String> pool =
        cluster.map(known -> pools.orElseThrow().inForce(known).ranges()).orElse(List.of());
    Audit audit = new Audit(new Evidence(cluster, List.copyOf(surveys.values()), pool), reserved);
    findings.addAll(audit.findings(expected));
    findings.addAll(SafetyFindings.ofVerdicts(verdicts));
    paths.ifPresent(probed -> new PathChecks(probed).amend(findings));
    findings.sort(
        Comparator.comparing((Finding finding) -> finding.fault().severity())
            .thenComparing(Finding::fault));
    return new Reading(audit, findings, cluster.isPresent());
  }

  private static SwarmPools pools(Swarm swarm, Collection<Survey> surveys) {
    Map<String, SwarmStateFile.Pools> files = new HashMap<>();
    surveys.forEach(survey -> survey.swarmPools().ifPresent(file -> files.put(survey.key(), file)));
    return new SwarmPools(SwarmPool.of(swarm.settings()), swarm.movedPool(), files);
  }

  private Survey survey(Docker docker) {
    return Survey.take(
        docker,
        docker.connection().host().equals(observer.daemons().own()),
        new SystemLabels(systemLabels),
        daemonConfig);
  }

  private static Optional<ClusterState> cluster(Docker manager, List<Finding> findings) {
    try {
      ClusterState cluster =
          Observer.cluster(manager, Observer.Depth.EVERYTHING, manager.nodes().list());
      unfinished(manager).ifPresent(findings::add);
      return Optional.of(cluster);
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

  private static Optional<Finding> unfinished(Docker manager) {

    try {
      return Runner.unfinished(manager)
          .map(
              found ->
                  journalFinding(
                      found.account(),
                      "If it no longer runs: "
                          + found.change().remedy()
                          + " "
                          + Unfinished.WAYS_ON));
    } catch (Failure e) {
      if (e.code() != JOURNAL_UNUSABLE) {
        throw e;
      }
      return Optional.of(
          journalFinding(
              "The swarm config swarmwright-journal records unfinished work in a form that this"
                  + " release cannot read",
              "Finish the work with the release that began it"));
    }
  }

  private static Finding journalFinding(String message, String remedy) {
    return new Finding(Fault.UNFINISHED_JOURNAL, "swarmwright-journal", List.of(), message, remedy);
  }
}
