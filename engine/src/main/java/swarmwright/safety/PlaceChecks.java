package swarmwright.safety;

import static swarmwright.protocol.ErrorCode.LOCAL_DATA;
import static swarmwright.protocol.ErrorCode.NOWHERE_TO_RUN;

import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.protocol.Words;
import swarmwright.services.HoldPlanner;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.NodeAffinity;

/** What a task has where it runs now, and would not have elsewhere or while its node is drained. */
final class PlaceChecks {
  private PlaceChecks() {}

  static Stream<Dependency> holds(CheckInput subject) {
    return subject.removals().services.values().stream()
        .flatMap(service -> hold(subject, service).stream());
  }

  private static Optional<Dependency> hold(CheckInput subject, Service service) {
    ClusterState cluster = subject.cluster();
    NodeAffinity affinity = cluster.affinityOf(service);
    String title = "service " + service.name();
    String id = NodeAffinities.moveId(service);
    if (subject.accepted().contains(id)) {
      return Optional.of(
          Dependency.risk(
              id,
              title + " may start on another node, with whatever files and image are there",
              ""));
    }
    Map<String, Long> homes = HoldPlanner.homes(service, cluster);
    Set<String> nodes = HoldPlanner.allowed(affinity, homes);
    if (nodes.isEmpty()) {
      return Optional.empty();
    }
    String where = Words.some("node", nodes.stream().map(subject::nameOf).sorted().toList());
    String needs = title + " needs " + affinity.cause() + " on " + where;
    Optional<String> leaving =
        subject.removals().drains.stream()
            .filter(each -> !each.returns())
            .map(each -> each.node().id())
            .findFirst();
    if (leaving.isPresent()) {
      // No later step could lift a hold.
      return Optional.of(
              Dependency.risk(
                      id,
                      needs + ", and a task that starts elsewhere may find it empty or missing",
                      "Move that and the task first, or set force: true")
                  .coded(LOCAL_DATA))
          .filter(
              unused -> !homes.isEmpty() || HoldPlanner.hold(service, cluster, false).isPresent());
    }
    return Optional.of(
        canHold(service, homes)
            ? Dependency.carried(id, needs + ", so its tasks are held there")
            : Dependency.risk(
                    id,
                    needs + ", and Docker cannot be made to start each task where its own is",
                    "Remove it first, and deploy it again afterwards with a constraint for each"
                        + " task. Accept this only if that is shared storage, such as NFS")
                .coded(LOCAL_DATA));
  }

  /**
   * The scheduler can be told which nodes to use and how many tasks each may have, but not which.
   */
  private static boolean canHold(Service service, Map<String, Long> homes) {
    boolean isPerTask =
        service.spec().mounts().stream()
            .anyMatch(mount -> mount.holdsLocalData() && mount.source().contains(".Task."));
    long total = homes.values().stream().mapToLong(Long::longValue).sum();
    return homes.size() < 2
        || (!isPerTask && total > Collections.max(homes.values()) * (homes.size() - 1));
  }

  static Stream<Dependency> downtime(CheckInput subject) {
    return subject.removals().drains.stream()
        .filter(Removals.Drained::returns)
        .flatMap(
            drained -> {
              ClusterState cluster = subject.cluster();
              Node node = drained.node();
              return cluster.servicesOn(node.id()).stream()
                  .filter(service -> HoldPlanner.isDownWith(service, node, cluster))
                  .map(
                      service -> {
                        NodeAffinity affinity = cluster.affinityOf(service);
                        String id = Dependency.id("downtime", service.name());
                        String what =
                            "service "
                                + service.name()
                                + " is down while that node is drained, since "
                                + (affinity.kind() == NodeAffinity.Kind.NONE
                                    ? "no other node can run it"
                                    : "it needs " + affinity.cause() + " there");
                        return (cluster.nodes().size() == 1
                                ? Dependency.carried(id, what + ", and comes back with it")
                                : Dependency.risk(
                                        id,
                                        what,
                                        "Set allow_downtime: true for every such service"
                                            + (affinity.kind() == NodeAffinity.Kind.NONE
                                                ? ""
                                                : ". Only if "
                                                    + (affinity.kind() == NodeAffinity.Kind.DATA
                                                        ? "that is shared storage, such as NFS"
                                                        : "every node has the same")
                                                    + ", accept "
                                                    + NodeAffinities.moveId(service)))
                                    .coded(NOWHERE_TO_RUN)
                                    .allowedIf(drained.drain().allowsDowntime()))
                            .on(node.name());
                      });
            });
  }
}
