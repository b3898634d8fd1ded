package swarmwright.replace;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import swarmwright.docker.DockerException;
import swarmwright.docker.NetworkSpec;
import swarmwright.node.MeshEvidence;
import swarmwright.node.MeshNudge;
import swarmwright.node.Settings;
import swarmwright.plan.PlanCode;
import swarmwright.protocol.Failure;

/** Deletes and creates the network, and brings the nodes onto it. */
final class Swap {
  /** The allocator answers within moments, or never. */
  private static final Duration ALLOCATION = Duration.ofSeconds(15);

  /** The services are down while an undo waits, perhaps for the very node that caused it. */
  private static final Duration MESH_IN_UNDO = Duration.ofSeconds(30);

  private Swap() {}

  static void remove(Job job, String networkId) {
    job.run
        .waiter()
        .until(
            "the old network to be deleted",
            () -> {
              if (job.subject()
                  .find(job.manager)
                  .filter(network -> network.id().equals(networkId))
                  .isPresent()) {
                job.manager.networks().remove(networkId);
              }
              return job.views.answering().values().stream()
                  .filter(report -> report.network(networkId).isPresent())
                  .map(
                      report ->
                          report.hostname()
                              + " still holds it, which only a restart of its daemon cures")
                  .toList();
            });
  }

  static void create(Job job, NetworkSpec wanted) {
    job.run
        .waiter()
        .until(
            "the network to be created",
            () -> {
              try {
                if (job.subject().find(job.manager).isEmpty()) {
                  job.manager.networks().create(wanted);
                }
                return List.of();
              } catch (DockerException e) {
                // The name stays taken until the manager's own copy of the old network is gone.
                if (!e.isConflict()) {
                  throw e;
                }
                return List.of(e.getMessage());
              }
            });

    job.run
        .briefWaiter(ALLOCATION)
        .until(
            "the network to be allocated",
            () ->
                job.run
                        .waiter()
                        .read("the new network", () -> job.subject().find(job.manager))
                        .filter(network -> network.isAllocated() && wanted.isMetBy(network.spec()))
                        .isPresent()
                    ? List.of()
                    : List.of(
                        "Docker accepted "
                            + Settings.brief(wanted)
                            + " but did not set it up; the leader's log says why"));
  }

  /** A node that is down is not waited for: the services come first, and the last step names it. */
  static void mesh(Job job) {
    String networkId = job.networkId();
    try {
      new MeshNudge(job.run, job.manager)
          .until(
              job.isUndoing() ? job.run.briefWaiter(MESH_IN_UNDO) : job.run.waiter(),
              "every node to join the ingress network",
              () -> {
                Map<String, String> faults = new LinkedHashMap<>();
                MeshEvidence.judge(
                        networkId,
                        job.manager.nodes().listSettled(),
                        Snapshot.peers(job.manager, networkId),
                        job.views.answering())
                    .stream()
                    .filter(verdict -> verdict.node().isReady())
                    .forEach(
                        verdict ->
                            verdict
                                .fault()
                                .ifPresent(fault -> faults.put(verdict.node().id(), fault)));
                return faults;
              });
    } catch (Failure e) {
      if (!job.isUndoing() || e.code() != PlanCode.TIMEOUT) {
        throw e;
      }
      job.shortfalls.add(e.getMessage());
    }
  }
}
