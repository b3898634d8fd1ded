package swarmwright.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import swarmwright.address.Claim;
import swarmwright.address.Subnet;
import swarmwright.cluster.ClusterState;
import swarmwright.docker.AddressPool;
import swarmwright.protocol.Words;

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
                    ? "Docker cannot change that pool. Give each new overlay a subnet"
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
    return findings;
  }
}
