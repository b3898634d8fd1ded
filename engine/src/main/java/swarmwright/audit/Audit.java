package swarmwright.audit;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import swarmwright.address.Subnet;
import swarmwright.plan.Words;
import swarmwright.protocol.Result;

/** Everything that follows from one snapshot. */
final class Audit {
  private final Snapshot snapshot;
  private final List<Net> networks;
  private final Ledger ledger;
  private final AddressMap addressMap;

  Audit(Snapshot snapshot, List<Subnet> reserved) {
    this.snapshot = snapshot;
    this.networks = snapshot.networks();
    this.ledger = new Ledger(snapshot.cluster());
    this.addressMap = new AddressMap(snapshot, networks, reserved);
  }

  List<Finding> findings(List<String> expectedNodes) {
    return Stream.of(
            snapshot.cluster().flatMap(Cluster::unfinished).stream().toList(),
            snapshot
                .cluster()
                .map(cluster -> MemberChecks.of(snapshot, cluster, expectedNodes))
                .orElse(List.of()),
            MeshChecks.of(snapshot),
            NetworkChecks.of(snapshot, networks),
            addressMap.findings(),
            CapacityChecks.of(snapshot, networks, ledger),
            AddressChecks.of(snapshot, networks, ledger))
        .flatMap(List::stream)
        .sorted(
            Comparator.comparing((Finding finding) -> finding.fault().severity())
                .thenComparing(Finding::fault))
        .toList();
  }

  void report(Result result) {
    Explanation explanation = new Explanation(snapshot, ledger);
    result.put("nodes", explanation.nodes());
    result.put(
        "networks",
        networks.stream()
            .sorted(
                Comparator.comparing((Net network) -> !network.spec().ingress())
                    .thenComparing(network -> !network.isSwarmScoped())
                    .thenComparing(Net::name))
            .map(explanation::network)
            .toList());
    result.put("containers", explanation.containers());
    result.put("address_map", addressMap.describe());
    warnings().forEach(result::warn);
  }

  private List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    List<String> withoutIpvs =
        snapshot.members().stream()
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
    if (snapshot.cluster().isEmpty()) {
      warnings.add(
          "No manager was read, so tasks, membership, ghosts and the use of overlay addresses were"
              + " not checked.");
    }
    if (snapshot.cluster().isPresent()
        ? snapshot.cluster().get().ingressId().isEmpty()
        : !snapshot.members().isEmpty()
            && networks.stream().noneMatch(network -> network.spec().ingress())) {
      warnings.add(
          "There is no ingress network"
              + (snapshot.cluster().isPresent() ? "" : " on this node")
              + ", so the routing mesh publishes no port. swarm_ingress creates or repairs it.");
    }
    return warnings;
  }
}
