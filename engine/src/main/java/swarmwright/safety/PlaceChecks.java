package swarmwright.safety;

import static swarmwright.protocol.ErrorCode.LOCAL_DATA;
import static swarmwright.protocol.ErrorCode.NOWHERE_TO_RUN;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import swarmwright.docker.Service;
import swarmwright.protocol.Words;
import swarmwright.services.Drain;
import swarmwright.services.HoldPlanner;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.NodeAffinity;

/** What a task has where it runs now, and would not have elsewhere or while its node is drained. */
final class PlaceChecks {
  private PlaceChecks() {}

  static Stream<Dependency> holds(CheckInput input) {
    return input.removals().services.values().stream()
        .flatMap(service -> hold(input, service).stream());
  }

  private static Optional<Dependency> hold(CheckInput input, Service service) {
    ClusterState cluster = input.cluster();
    NodeAffinity affinity = cluster.affinityOf(service);
    String title = "service " + service.name();
    String id = NodeAffinities.moveId(service);
    if (input.accepted().contains(id)) {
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
    String where = Words.some("node", nodes.stream().map(input::nameOf).sorted().toList());
    String needs = title + " needs " + affinity.cause() + " on " + where;
    Optional<String> leaving =
        input.removals().drains.stream()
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
   * A hold can limit the nodes and the tasks per node, but cannot send a given task to a given
   * node.
   */
  private static boolean canHold(Service service, Map<String, Long> homes) {
    boolean isPerTask =
        service.spec().mounts().stream()
            .anyMatch(mount -> mount.holdsLocalData() && mount.source().contains(".Task."));
    long total = homes.values().stream().mapToLong(Long::longValue).sum();
    return homes.size() < 2
        || (!isPerTask && total > Collections.max(homes.values()) * (homes.size() - 1));
  }

  static Stream<Dependency> downtime(CheckInput input) {
    List<Dependency> found = new ArrayList<>();
    for (Removals.Drained drained : input.removals().drains) {
      ClusterState cluster = input.cluster();
      for (Service service : cluster.servicesOn(drained.node().id())) {
        if (drained.returns() && HoldPlanner.isDownWith(service, drained.node(), cluster)) {
          found.add(downtime(service, drained.drain(), cluster).on(drained.node().name()));
        }
      }
    }
    return found.stream();
  }

  private static Dependency downtime(Service service, Drain drain, ClusterState cluster) {
    NodeAffinity affinity = cluster.affinityOf(service);
    boolean isFree = affinity.kind() == NodeAffinity.Kind.NONE;
    String id = Accept.downtimeOf(service.name());
    String cause = isFree ? "no other node can run it" : "it needs " + affinity.cause() + " there";
    String what =
        "service " + service.name() + " is down while that node is drained, since " + cause;
    if (cluster.nodes().size() == 1) {
      return Dependency.carried(id, what + ", and comes back with it");
    }
    String wayOn = "Set allow_downtime: true for every such service";
    if (!isFree) {
      String condition =
          affinity.kind() == NodeAffinity.Kind.DATA
              ? "that is shared storage, such as NFS"
              : "every node has the same";
      wayOn += ". Only if " + condition + ", accept " + NodeAffinities.moveId(service);
    }
    return Dependency.risk(id, what, wayOn).coded(NOWHERE_TO_RUN).allowedIf(drain.allowsDowntime());
  }
}
