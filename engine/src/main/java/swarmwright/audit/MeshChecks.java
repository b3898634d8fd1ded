package swarmwright.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import swarmwright.address.Subnet;
import swarmwright.docker.Network;
import swarmwright.docker.Node;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.MeshEvidence;
import swarmwright.swarm.NodeState;

/** Findings about the routing mesh on each node. */
final class MeshChecks {
  private MeshChecks() {}

  /** Says whether each node has joined the ingress network, omitting nodes with no evidence. */
  static List<MeshEvidence.Verdict> verdicts(Evidence evidence) {
    String ingress = evidence.cluster().flatMap(ClusterState::ingress).map(Network::id).orElse("");
    if (ingress.isEmpty()) {
      return List.of();
    }
    Map<String, NodeState> reports =
        evidence.members().stream().collect(Collectors.toMap(Survey::key, Survey::report));
    List<String> peers =
        evidence.members().stream()
            .flatMap(survey -> survey.peers().getOrDefault(ingress, List.of()).stream())
            .distinct()
            .toList();
    return MeshEvidence.judge(
            ingress, evidence.nodes().stream().filter(Node::isReady).toList(), peers, reports)
        .stream()
        .filter(verdict -> verdict.direct() || !peers.isEmpty())
        .toList();
  }

  static List<Finding> of(Evidence evidence) {
    List<Finding> findings = new ArrayList<>();
    Optional<ClusterState> cluster = evidence.cluster();
    Optional<String> usable = cluster.flatMap(ClusterState::usableIngressId);
    List<Subnet> subnets =
        cluster.flatMap(ClusterState::ingress).map(each -> each.spec().subnets()).orElse(List.of());
    for (Survey survey : evidence.members()) {
      NodeState report = survey.report();
      Optional<String> ingress = cluster.isPresent() ? usable : report.ownIngressId();
      if (ingress.isPresent() && !report.hasJoined(ingress.get())) {
        findings.add(notJoined(survey, subnets));
      } else if (ingress.isPresent()) {
        report.bridgeFault(ingress).ifPresent(fault -> findings.add(brokenBridge(survey, fault)));
      }
    }
    if (usable.isPresent()) {
      for (MeshEvidence.Verdict verdict : verdicts(evidence)) {
        if (!verdict.direct() && verdict.fault().isPresent()) {
          findings.add(
              withoutMesh(verdict.node().id(), verdict.node().name(), verdict.fault().get()));
        }
      }
    }
    return findings;
  }

  private static Finding notJoined(Survey survey, List<Subnet> ingressSubnets) {
    String hostname = survey.hostname();
    Optional<String> overlap = survey.report().clashWith(ingressSubnets);
    if (overlap.isEmpty()) {
      return withoutMesh(survey.key(), hostname, hostname + " has not joined the ingress network");
    }
    String remedy = "Give the ingress network a free subnet with swarm_ingress";
    return new Finding(
        Fault.NODE_WITHOUT_MESH, survey.key(), List.of(hostname), overlap.get(), remedy);
  }

  private static Finding brokenBridge(Survey survey, String fault) {
    return new Finding(
        Fault.BROKEN_GWBRIDGE,
        survey.key(),
        List.of(survey.hostname()),
        fault + ", so published ports do not answer there",
        "Repair it with swarm_gwbridge on that node, or the playbook rebuild_gwbridge");
  }

  private static Finding withoutMesh(String id, String hostname, String fault) {
    return new Finding(
        Fault.NODE_WITHOUT_MESH,
        id,
        List.of(hostname),
        fault + ", so published ports do not answer there",
        "Run swarm_ingress on a manager with no settings: it brings the node in without a restart");
  }
}
