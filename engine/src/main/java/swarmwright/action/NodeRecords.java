package swarmwright.action;

import static swarmwright.protocol.ErrorCode.NODE_NOT_READY;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import swarmwright.cluster.Quorum;
import swarmwright.docker.Node;
import swarmwright.docker.NodeSpec;
import swarmwright.docker.Nodes;
import swarmwright.plan.Act.ConfirmDead;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Rebuild;
import swarmwright.planner.DeadNodes;

/** Changes to a node's record, made through a manager. */
record NodeRecords(Site site) {
  private Nodes nodes() {
    return site.manager().nodes();
  }

  void promote(String id) {
    site.waiter()
        .persist("the promotion", () -> nodes().edit(id, spec -> spec.withRole("manager")));
    // A node that promotes itself is verified by a step of its own.
    if (!site.waiter().read("the daemon's state", site.node()::info).nodeId().equals(id)) {
      site.waiter()
          .until(
              "the new manager",
              () ->
                  nodes().find(id).filter(Node::isReachable).isPresent()
                      ? List.of()
                      : List.of("it has not joined the raft group"));
      retirePredecessors(id);
    }
  }

  /**
   * A manager that demotes itself stops answering for the swarm, so then its own state is the
   * proof.
   */
  void demote(String id) {
    site.waiter()
        .until(
            "the demotion",
            () ->
                site.manager().info().isManager()
                        && nodes()
                            .edit(id, spec -> spec.withRole("worker"))
                            .filter(Node::isManager)
                            .isPresent()
                    ? List.of("it is still in the raft group")
                    : List.of());
  }

  /**
   * Gives the record that a rejoin made what the old one had, with any labels that were added
   * meanwhile.
   */
  void adopt() {
    Rebuild rebuild = site.rebuild();
    NodeSpec was = rebuild.drain().orElseThrow().spec();
    site.waiter()
        .persist(
            rebuild.hostname() + " to have its role and labels",
            () -> {
              Optional<Node> old = nodes().find(rebuild.firstId());
              nodes()
                  .edit(
                      rebuild.currentId(),
                      spec ->
                          new NodeSpec(
                              was.name(),
                              was.role(),
                              spec.availability(),
                              old.map(node -> node.spec().labels())
                                  .orElse(spec.labels().isEmpty() ? was.labels() : spec.labels())));
            });
    rebuild.ids().stream()
        .filter(id -> !id.equals(rebuild.currentId()))
        .forEach(id -> remove(id, true));
  }

  /** Such a record goes on voting, and looks reachable because its successor answers. */
  void retirePredecessors() {
    retirePredecessors(site.waiter().read("the node's ID", site.node()::info).nodeId());
  }

  private void retirePredecessors(String own) {
    for (Node old :
        Quorum.of(site.waiter().read("the list of nodes", nodes()::list)).predecessorsOf(own)) {
      demote(old.id());
      remove(old.id(), true);
      site.warn("The earlier record " + old.id() + " of this manager was demoted and removed.");
    }
  }

  void confirmDead(ConfirmDead step) {
    Obstacles obstacles = new Obstacles();
    obstacles.addIf(
        DeadNodes.judge(
                site.waiter().read("the list of nodes", nodes()::list),
                site.waiter().time().now(),
                Duration.ofSeconds(step.minAgeSeconds()))
            .stream()
            .noneMatch(verdict -> verdict.isDead() && verdict.node().id().equals(step.nodeId())),
        NODE_NOT_READY,
        "It is not dead any more");
    obstacles.refuseIfAny(site.change().summary());
  }

  /** Without {@code force}, Docker refuses if the node has come back. */
  void remove(String id, boolean force) {
    site.waiter()
        .until(
            "the record to go",
            () -> {
              if (nodes().find(id).isPresent()) {
                nodes().remove(id, force);
              }
              return nodes().find(id).map(node -> "it is still listed").stream().toList();
            });
  }
}
