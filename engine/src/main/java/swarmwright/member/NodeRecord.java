package swarmwright.member;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import swarmwright.docker.Docker;
import swarmwright.docker.Node;
import swarmwright.docker.NodeSpec;
import swarmwright.node.NodeCode;
import swarmwright.node.Quorum;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Run;
import swarmwright.plan.Words;

/** Changes to one node's record, made through a manager. Each is safe to repeat. */
record NodeRecord(Run run, Docker manager, String id) {
  static void guardDemotion(List<Node> nodes, String id, String name, Obstacles obstacles) {
    Quorum quorum = Quorum.of(nodes);
    if (quorum.managers().stream().noneMatch(node -> node.id().equals(id))) {
      return;
    }
    if (quorum.managers().size() == 1) {
      obstacles.add(
          MemberCode.LAST_MANAGER,
          name
              + " is the last manager, and the swarm would end with it. Promote another node first,"
              + " or use state: left with force: true on it to erase the swarm");
    } else if (!quorum.survivesDemotionOf(id)) {
      obstacles.add(
          NodeCode.NO_QUORUM,
          "The swarm would lose quorum without "
              + name
              + ": "
              + quorum
              + ". First bring back or prune "
              + Words.list(
                  quorum.managers().stream()
                      .filter(node -> !node.isReachable())
                      .map(Node::name)
                      .toList()));
    }
  }

  /** A node that is Down reports nothing, so its tasks are not waited for. */
  void drain() {
    setAvailability("drain");
    run.waiter()
        .until(
            "the node's tasks to stop",
            () ->
                manager.nodes().find(id).filter(Node::isReady).isEmpty()
                    ? List.of()
                    : manager.services().tasks().stream()
                        .filter(task -> task.nodeId().equals(id) && task.isLive())
                        .map(task -> "task " + task.id() + " is " + task.state())
                        .toList());
  }

  void setAvailability(String availability) {
    edit("availability " + availability, spec -> spec.withAvailability(availability));
  }

  void promote() {
    edit("the promotion", spec -> spec.withRole("manager"));
  }

  void demote() {
    demote(() -> manager.nodes().find(id).filter(Node::isManager).isPresent());
  }

  /** Quorum is judged again first, since a drain may have taken minutes. */
  void demote(BooleanSupplier isStillManager) {
    Obstacles obstacles = new Obstacles();
    guardDemotion(
        run.waiter().read("the list of nodes", manager.nodes()::list), id, "node " + id, obstacles);
    obstacles.refuseIfAny("demote node " + id);
    run.waiter()
        .until(
            "the demotion",
            () -> {
              if (manager.info().isManager()) {
                manager.nodes().edit(id, spec -> spec.withRole("worker"));
              }
              return isStillManager.getAsBoolean()
                  ? List.of("it is still in the raft group")
                  : List.of();
            });
  }

  /** Without {@code force}, Docker refuses if the node has come back. */
  void remove(boolean force) {
    run.waiter()
        .until(
            "the record to go",
            () -> {
              if (manager.nodes().find(id).isPresent()) {
                manager.nodes().remove(id, force);
              }
              return manager.nodes().find(id).map(node -> "it is still listed").stream().toList();
            });
  }

  private void edit(String goal, UnaryOperator<NodeSpec> change) {
    run.waiter().persist(goal, () -> manager.nodes().edit(id, change));
  }
}
