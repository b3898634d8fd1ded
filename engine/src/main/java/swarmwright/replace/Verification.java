package swarmwright.replace;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Port;
import swarmwright.docker.Service;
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
      checkServices(job, swarm.networkId());
    }
    if (job.subject().isIngress()) {
      checkNodes(job, swarm, wanted.isPresent());
    }
  }

  private static void checkNodes(Job job, Snapshot swarm, boolean isWanted) {
    Map<String, NodeReport> reports =
        new HashMap<>(job.reportsAreFresh() ? job.views.reported() : Map.of());
    reports.putAll(swarm.reports());
    List<MeshEvidence.Verdict> verdicts =
        isWanted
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

  /** Compares the services with the journal. */
  private static void checkServices(Job job, String networkId) {
    for (String state :
        job.run.waiter().read("the tasks", () -> Restore.notRunning(job, networkId))) {
      job.shortfalls.add(
          "The "
              + state.replaceFirst("^the ", "")
              + ". Its spec is restored; see \"docker service ps --no-trunc\".");
    }
    List<Service> all = job.run.waiter().read("the services", () -> job.manager.services().list());
    Map<SavedService, Service> found = job.services(all);
    for (SavedService saved : job.work().services()) {
      Service service = found.get(saved);
      if (service == null) {
        job.run.result().warn("Service " + saved.name() + " was deleted during the run.");
      } else {
        saved.published().stream()
            .filter(port -> service.ports().stream().noneMatch(port::clashesWith))
            .forEach(port -> reportLost(job, saved.name(), port, all));
      }
    }
  }

  private static void reportLost(Job job, String service, Port port, List<Service> all) {
    Optional<Service> taker =
        all.stream()
            .filter(other -> Restore.portsOf(other).anyMatch(port::clashesWith))
            .findFirst();
    if (taker.isPresent()) {
      job.shortfalls.add(
          String.format(
              "Service %s is back without port %s, which service %s took meanwhile. Free the port,"
                  + " then run \"docker service update --publish-add %s:%s/%s %s\".",
              service,
              port,
              taker.get().name(),
              port.published(),
              port.target(),
              port.protocol(),
              service));
    } else {
      job.run
          .result()
          .warn(
              "Service "
                  + service
                  + " was changed by somebody else during the run, and no longer publishes "
                  + port
                  + ".");
    }
  }
}
