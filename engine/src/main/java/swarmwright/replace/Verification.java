package swarmwright.replace;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.docker.NetworkSpec;
import swarmwright.node.MeshEvidence;
import swarmwright.node.NodeReport;
import swarmwright.protocol.Failure;

/** The last step: reads the outcome afresh, and records how each node was verified. */
final class Verification {
  private Verification() {}

  static void run(Job job) {
    Snapshot swarm = job.observe();
    Optional<NetworkSpec> wanted = job.work().target();
    if (swarm.network().isPresent() != wanted.isPresent()
        || swarm.network().filter(job.work()::dooms).isPresent()) {
      throw new Failure(
          ReplaceCode.INCOMPLETE, "Somebody else has changed " + job.subject() + " during the run");
    }
    if (wanted.isPresent()) {
      Restore.account(job, swarm.networkId());
    }
    if (!job.subject().isIngress()) {
      return;
    }

    Map<String, NodeReport> reports =
        new HashMap<>(job.reportsAreFresh() ? job.views.reported() : Map.of());
    reports.putAll(swarm.reports());
    List<MeshEvidence.Verdict> verdicts =
        wanted.isPresent()
            ? MeshEvidence.judge(swarm.networkId(), swarm.nodes(), swarm.peers(), reports)
            : MeshEvidence.judgeAbsence(swarm.nodes(), reports);
    job.run.result().put("nodes", verdicts.stream().map(MeshEvidence.Verdict::describe).toList());
    for (MeshEvidence.Verdict verdict : verdicts) {
      verdict
          .fault()
          .ifPresent(
              fault -> {
                if (verdict.node().isReady() || !job.work().doomedId().isEmpty()) {
                  job.shortfalls.add(
                      "Node "
                          + fault
                          + ". Once it is up, run swarm_ingress again: it repairs nodes without a"
                          + " restart, or says that one is needed.");
                } else {
                  job.run.result().warn("Node " + fault + ", so it was not verified.");
                }
              });
    }
  }
}
