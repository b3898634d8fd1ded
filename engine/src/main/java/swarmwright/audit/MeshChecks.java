package swarmwright.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import swarmwright.docker.Node;
import swarmwright.node.LocalNetwork;
import swarmwright.node.MeshEvidence;
import swarmwright.node.NodeReport;

/** Findings about the routing mesh on each node. */
final class MeshChecks {
  private MeshChecks() {}

  /** Whether each node holds the mesh. Nodes about which there is no evidence are left out. */
  static List<MeshEvidence.Verdict> verdicts(Snapshot snapshot, Cluster cluster) {
    String ingress = cluster.ingressId().orElse("");
    if (ingress.isEmpty()) {
      return List.of();
    }
    Map<String, NodeReport> reports =
        snapshot.members().stream().collect(Collectors.toMap(Survey::key, Survey::report));
    List<String> peers =
        snapshot.members().stream()
            .flatMap(survey -> survey.peers().getOrDefault(ingress, List.of()).stream())
            .distinct()
            .toList();
    return MeshEvidence.judge(
            ingress, cluster.nodes().stream().filter(Node::isReady).toList(), peers, reports)
        .stream()
        .filter(verdict -> verdict.direct() || !peers.isEmpty())
        .toList();
  }

  static List<Finding> of(Snapshot snapshot) {
    List<Finding> findings = new ArrayList<>();
    for (Survey survey : snapshot.members()) {
      Optional<String> ingress =
          snapshot.cluster().isPresent()
              ? usableIngress(snapshot.cluster().get())
              : ownIngress(survey);
      if (ingress.isPresent() && !survey.report().hasJoined(ingress.get())) {
        findings.add(
            withoutMesh(
                survey.key(),
                survey.hostname(),
                survey.hostname() + " has not joined the ingress network"));
      } else if (ingress.isPresent()) {
        survey
            .report()
            .bridgeFault()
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
    snapshot
        .cluster()
        .filter(cluster -> usableIngress(cluster).isPresent())
        .ifPresent(
            cluster ->
                verdicts(snapshot, cluster).stream()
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

  /** No node can join an unallocated ingress, which has a finding of its own. */
  private static Optional<String> usableIngress(Cluster cluster) {
    return cluster
        .ingressId()
        .filter(id -> !Objects.requireNonNull(cluster.networks().get(id)).driver().isEmpty());
  }

  /** A worker that has none cannot tell whether the swarm has one. */
  private static Optional<String> ownIngress(Survey survey) {
    return survey.held().stream()
        .filter(network -> network.spec().ingress())
        .map(LocalNetwork::id)
        .findFirst();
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
