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

  /** Whether each node holds the mesh. Nodes about which there is no evidence are left out. */
  static List<MeshEvidence.Verdict> verdicts(Evidence evidence, ClusterState cluster) {
    String ingress = cluster.ingress().map(Network::id).orElse("");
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
            ingress, cluster.nodes().stream().filter(Node::isReady).toList(), peers, reports)
        .stream()
        .filter(verdict -> verdict.direct() || !peers.isEmpty())
        .toList();
  }

  static List<Finding> of(Evidence evidence) {
    List<Finding> findings = new ArrayList<>();
    for (Survey survey : evidence.members()) {
      Optional<String> ingress =
          evidence.cluster().isPresent()
              ? evidence.cluster().get().usableIngressId()
              : survey.report().ownIngressId();
      if (ingress.isPresent() && !survey.report().hasJoined(ingress.get())) {
        List<Subnet> subnets =
            evidence
                .cluster()
                .flatMap(ClusterState::ingress)
                .map(network -> network.spec().subnets())
                .orElse(List.of());
        findings.add(
            survey
                .report()
                .clashWith(subnets)
                .map(
                    why ->
                        new Finding(
                            Fault.NODE_WITHOUT_MESH,
                            survey.key(),
                            List.of(survey.hostname()),
                            why,
                            "Give the ingress network a free subnet with swarm_ingress"))
                .orElseGet(
                    () ->
                        withoutMesh(
                            survey.key(),
                            survey.hostname(),
                            survey.hostname() + " has not joined the ingress network")));
      } else if (ingress.isPresent()) {
        survey
            .report()
            .bridgeFault(ingress)
            .ifPresent(
                fault ->
                    findings.add(
                        new Finding(
                            Fault.BROKEN_GWBRIDGE,
                            survey.key(),
                            List.of(survey.hostname()),
                            fault + ", so published ports do not answer there",
                            "Repair it with swarm_gwbridge on that node, or the playbook"
                                + " rebuild_gwbridge")));
      }
    }
    evidence
        .cluster()
        .filter(cluster -> cluster.usableIngressId().isPresent())
        .ifPresent(
            cluster ->
                verdicts(evidence, cluster).stream()
                    .filter(verdict -> !verdict.direct())
                    .forEach(
                        verdict ->
                            verdict
                                .fault()
                                .ifPresent(
                                    fault ->
                                        findings.add(
                                            withoutMesh(
                                                verdict.node().id(),
                                                verdict.node().name(),
                                                fault)))));
    return findings;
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
