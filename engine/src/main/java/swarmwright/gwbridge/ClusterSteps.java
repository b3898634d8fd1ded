package swarmwright.gwbridge;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import swarmwright.docker.Docker;
import swarmwright.docker.Node;
import swarmwright.docker.NodeSpec;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.node.Placement;
import swarmwright.plan.Run;

/** The steps on a manager: take the node out of service, and put it back as it was. */
record ClusterSteps(Run run, Docker manager, ClusterWork work) {
  void awaitDrained() {
    run.waiter()
        .until(
            work.hostname() + " to be drained",
            () -> {
              if (manager
                  .nodes()
                  .edit(work.nodeId(), spec -> spec.withAvailability("drain"))
                  .filter(Node::isReady)
                  .isEmpty()) {
                // It has left, or its daemon is down, in a run that is being resumed.
                return List.of();
              }
              List<Task> tasks = manager.services().tasks();
              List<String> outstanding =
                  new ArrayList<>(
                      run.args().get(GwbridgeOptions.ALLOW_DOWNTIME)
                          ? List.of()
                          : shortOfTasks(tasks, work.nodeId()));
              tasks.stream()
                  .filter(task -> task.isLive() && task.nodeId().equals(work.nodeId()))
                  .forEach(
                      task ->
                          outstanding.add("task " + task.id() + " is " + task.state() + " there"));
              return outstanding;
            });
  }

  private List<String> shortOfTasks(List<Task> tasks, String withoutNode) {
    List<Node> nodes =
        manager.nodes().listSettled().stream()
            .filter(node -> !node.id().equals(withoutNode))
            .toList();
    Map<String, Long> running =
        tasks.stream()
            .filter(task -> task.isRunning() && !task.nodeId().equals(withoutNode))
            .collect(Collectors.groupingBy(Task::serviceId, Collectors.counting()));
    List<String> outstanding = new ArrayList<>();
    for (Service service : manager.services().list()) {
      int expected =
          Placement.expectedTasks(
              service.spec(), work.running().getOrDefault(service.id(), 0), nodes);
      if (running.getOrDefault(service.id(), 0L) < expected) {
        outstanding.add(
            "service "
                + service.name()
                + " runs "
                + running.getOrDefault(service.id(), 0L)
                + " of "
                + expected
                + " tasks");
      }
    }
    return outstanding;
  }

  void demote() {
    run.waiter()
        .until(
            work.hostname() + " to be demoted",
            () ->
                manager
                        .nodes()
                        .edit(work.nodeId(), spec -> spec.withRole("worker"))
                        .filter(Node::isManager)
                        .isPresent()
                    ? List.of("it is still in the raft group")
                    : List.of());
  }

  void adopt(String nodeId) {
    run.waiter()
        .persist(
            work.hostname() + " to have its role and labels",
            () -> {
              // The old record has any labels that were added meanwhile.
              Optional<Node> old = manager.nodes().find(work.nodeId());
              manager
                  .nodes()
                  .edit(
                      nodeId,
                      spec ->
                          new NodeSpec(
                              work.spec().name(),
                              work.spec().role(),
                              spec.availability(),
                              old.map(node -> node.spec().labels())
                                  .orElse(
                                      spec.labels().isEmpty()
                                          ? work.spec().labels()
                                          : spec.labels())));
              if (!nodeId.equals(work.nodeId())) {
                manager.nodes().remove(work.nodeId(), true);
              }
            });
  }

  void reopen(String nodeId) {
    run.waiter()
        .until(
            work.hostname() + " to be ready",
            () ->
                manager
                        .nodes()
                        .find(nodeId)
                        .filter(
                            node ->
                                node.isReady()
                                    && (node.isReachable()
                                        || !node.spec().role().equals("manager")))
                        .isPresent()
                    ? List.of()
                    : List.of("the managers do not see it as a ready " + work.spec().role()));
    run.waiter()
        .persist(
            work.hostname() + " to be " + work.spec().availability(),
            () ->
                manager
                    .nodes()
                    .edit(
                        nodeId,
                        spec ->
                            spec.availability().equals("drain")
                                ? spec.withAvailability(work.spec().availability())
                                : spec));
    run.waiter()
        .until("the services to be whole", () -> shortOfTasks(manager.services().tasks(), ""));
  }
}
