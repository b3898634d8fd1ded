package swarmwright.audit;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import swarmwright.address.Claim;
import swarmwright.protocol.Result;
import swarmwright.protocol.Words;

/** Computes the findings and the report from one reading of the swarm. */
final class Audit {
  private final Evidence evidence;
  private final List<AuditedNetwork> networks;
  private final NetworkUsers users;
  private final AddressMap addressMap;
  private final List<Claim> reserved;

  Audit(Evidence evidence, List<Claim> reserved) {
    this.evidence = evidence;
    this.reserved = reserved;
    this.networks = evidence.networks();
    this.users = new NetworkUsers(evidence.cluster());
    this.addressMap = new AddressMap(evidence, networks, reserved);
  }

  List<Finding> findings(List<String> expectedNodes) {
    return Stream.of(
            evidence
                .cluster()
                .map(cluster -> MemberChecks.of(evidence, cluster, expectedNodes))
                .orElse(List.of()),
            MeshChecks.of(evidence),
            DetourChecks.of(evidence),
            SafetyFindings.ofHolds(evidence),
            NetworkChecks.of(evidence, networks),
            addressMap.findings(),
            PoolChecks.of(evidence, reserved),
            CapacityChecks.of(evidence, networks, users),
            AddressChecks.of(evidence, networks, users))
        .flatMap(List::stream)
        .toList();
  }

  void report(Result result) {
    Explanation explanation = new Explanation(evidence, users);
    result.put("nodes", explanation.nodes());
    result.put(
        "networks",
        networks.stream()
            .sorted(
                Comparator.comparing((AuditedNetwork network) -> !network.spec().ingress())
                    .thenComparing(network -> !network.isSwarmScoped())
                    .thenComparing(AuditedNetwork::name))
            .map(explanation::network)
            .toList());
    result.put("containers", explanation.containers());
    result.put("address_map", addressMap.describe());
    warnings().forEach(result::warn);
  }

  private List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    List<String> withoutIpvs =
        evidence.members().stream()
            .filter(survey -> survey.report().seesHost() && !survey.report().ipvs())
            .map(Survey::hostname)
            .toList();
    if (!withoutIpvs.isEmpty()) {
      warnings.add(
          "The kernel of "
              + Words.list(withoutIpvs)
              + " has no IPVS, without which published ports and service addresses carry no"
              + " traffic.");
    }
    if (evidence.cluster().isEmpty()) {
      warnings.add(
          "No manager was read, so tasks, membership, ghosts and the use of overlay addresses were"
              + " not checked.");
    }
    if (evidence.cluster().isPresent()
        ? evidence.cluster().get().ingress().isEmpty()
        : !evidence.members().isEmpty()
            && networks.stream().noneMatch(network -> network.spec().ingress())) {
      warnings.add(
          "There is no ingress network"
              + (evidence.cluster().isPresent() ? "" : " on this node")
              + ", so the routing mesh publishes no port. swarm_ingress creates or repairs it.");
    }
    return warnings;
  }
}
