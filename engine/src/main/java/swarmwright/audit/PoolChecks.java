package swarmwright.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import swarmwright.address.Claim;
import swarmwright.address.Subnet;
import swarmwright.docker.AddressPool;
import swarmwright.docker.MovedPool;
import swarmwright.docker.NetworkSpec;
import swarmwright.protocol.Words;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.DaemonSurvey;
import swarmwright.swarm.NetworkCopy;

/** Findings about pools from which Docker can still hand out a reserved address. */
final class PoolChecks {
  private PoolChecks() {}

  static List<Finding> of(Evidence evidence, List<Claim> claims) {
    List<Subnet> reserved = claims.stream().map(Claim::subnet).toList();
    List<Finding> findings = new ArrayList<>();
    List<Subnet> held = evidence.cluster().map(ClusterState::heldRanges).orElse(List.of());
    for (String pool : evidence.swarmPool()) {
      List<Subnet> open =
          reserved.stream()
              .flatMap(range -> Subnet.around(pool).flatMap(range::shared).stream())
              .filter(range -> held.stream().noneMatch(other -> other.contains(range)))
              .toList();
      if (!open.isEmpty()) {
        findings.add(
            new Finding(
                Fault.POOL_OVERLAP,
                "swarm/" + pool,
                List.of(),
                "The swarm's pool "
                    + pool
                    + " can give a new overlay addresses in the reserved "
                    + Words.list(open),
                open.equals(Subnet.around(pool).stream().toList())
                    ? "Run " + MovedPool.REMEDY
                    : "Run the playbook renumber, which holds those ranges with a placeholder"));
      }
    }
    Map<String, List<String>> nodes = new TreeMap<>();
    for (Survey survey : evidence.surveys()) {
      List<String> bases =
          AddressPool.orBuiltIn(survey.addressPools()).stream()
              .filter(pool -> pool.overlapsAny(reserved))
              .map(AddressPool::base)
              .toList();
      if (!bases.isEmpty()) {
        nodes
            .computeIfAbsent(Words.list(bases), unused -> new ArrayList<>())
            .add(survey.hostname());
      }
    }
    nodes.forEach(
        (bases, hostnames) ->
            findings.add(
                new Finding(
                    Fault.POOL_OVERLAP,
                    "daemon/" + bases,
                    hostnames,
                    "On "
                        + Words.list(hostnames)
                        + ", new local networks come from "
                        + bases
                        + ", which has reserved addresses",
                    "Run the playbook renumber, which sets default-address-pools in daemon.json")));
    evidence.surveys().forEach(survey -> findings.addAll(ofSettings(survey, reserved)));
    return findings;
  }

  /** Finds settings that would take a reserved address at the next restart or the next task. */
  private static List<Finding> ofSettings(Survey survey, List<Subnet> reserved) {
    List<Finding> findings = new ArrayList<>();
    Predicate<Subnet> isReserved = subnet -> reserved.stream().anyMatch(subnet::overlaps);
    Predicate<List<AddressPool>> hasReserved =
        pools -> AddressPool.orBuiltIn(pools).stream().anyMatch(pool -> pool.overlapsAny(reserved));
    if (survey.daemon().isPresent()) {
      DaemonSurvey daemon = survey.daemon().get();
      List<Subnet> current =
          survey.report().docker0().map(bridge -> bridge.spec().subnets()).orElse(List.of());
      List<String> effects = new ArrayList<>();
      Subnet.around(daemon.file().bip())
          .filter(next -> isReserved.test(next) && !current.contains(next))
          .ifPresent(next -> effects.add("move docker0 to " + next));
      if (!hasReserved.test(survey.addressPools())
          && hasReserved.test(daemon.nextPools(survey.addressPools()))) {
        effects.add("give new local networks reserved addresses");
      }
      if (!effects.isEmpty()) {
        findings.add(
            new Finding(
                Fault.DAEMON_CONFIG_DRIFT,
                survey.key(),
                List.of(survey.hostname()),
                "On "
                    + survey.hostname()
                    + ", the next restart of the daemon would "
                    + Words.list(effects)
                    + ", since "
                    + daemon.path()
                    + " has changed",
                "Run the playbook renumber, and give its keys to whatever writes that" + " file"));
      }
    }
    for (NetworkCopy network : survey.report().networks()) {
      NetworkSpec spec = network.spec();
      if (spec.isConfigOfABridge() && spec.subnets().stream().anyMatch(isReserved)) {
        findings.add(
            new Finding(
                Fault.SUBNET_OVERLAP,
                survey.key() + "/" + spec.name(),
                List.of(survey.hostname()),
                "The config-only network "
                    + spec.brief()
                    + " on "
                    + survey.hostname()
                    + " gives reserved addresses to the networks that use it",
                "Recreate it with docker_networks"));
      }
    }
    return findings;
  }
}
