package swarmwright.member;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import swarmwright.docker.Docker;
import swarmwright.docker.Info;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.node.NodeCode;
import swarmwright.node.Placement;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Runner;
import swarmwright.plan.Step;
import swarmwright.plan.Words;

/**
 * Plans {@code state: left}: drain, demote, remove the record, leave. The record goes first because
 * a daemon forgets its node ID as it leaves, and a killed run could not find the record again.
 */
final class Leaving {
  private Leaving() {}

  static Change plan(Subject subject) {
    Obstacles obstacles = new Obstacles();
    Optional<String> other =
        subject
            .args()
            .find(MemberOptions.NODE_ID)
            .filter(id -> !id.equals(subject.info().nodeId()));
    List<Step<Subject>> steps =
        other.isPresent() ? ofOther(subject, other.get(), obstacles) : ofOwn(subject, obstacles);
    obstacles.refuseIfAny(
        "take " + other.map(id -> "node " + id).orElse(subject.name()) + " out of the swarm");
    // Every step checks its own result.
    return new Change(
        steps, other.isPresent() ? Map.of() : Map.of("state", "inactive", "role", ""), () -> {});
  }

  /** A manager that demotes itself stops answering for the swarm, so its own state is the proof. */
  static Step<Subject> demotion(Subject subject, NodeRecord record) {
    return Step.of(
        "Demote " + subject.name(),
        unused -> {
          if (subject.managerHost().isPresent()) {
            record.demote();
          } else {
            record.demote(() -> subject.docker().info().isManager());
          }
        });
  }

  private static List<Step<Subject>> ofOther(Subject subject, String id, Obstacles obstacles) {
    if (subject.managerHost().isEmpty() && !subject.info().isManager()) {
      obstacles.add(
          NodeCode.NOT_A_MANAGER, "node_id needs a manager, and " + subject.name() + " is not one");
      return List.of();
    }
    NodeRecord record =
        new NodeRecord(subject.run(), subject.managerHost().orElse(subject.docker()), id);
    List<Node> nodes =
        subject.run().waiter().read("the list of nodes", record.manager().nodes()::list);
    nodes.stream()
        .filter(
            node ->
                !node.id().equals(id) && (node.hostname().equals(id) || node.id().startsWith(id)))
        .forEach(
            node ->
                obstacles.add(
                    NodeCode.INVALID_SETTING,
                    "node_id takes a full ID. That of " + node.name() + " is " + node.id()));
    return retirement(
        record,
        nodes,
        node -> Step.of("Demote " + node.name(), unused -> record.demote()),
        true,
        obstacles);
  }

  private static List<Step<Subject>> ofOwn(Subject subject, Obstacles obstacles) {
    Info info = subject.info();
    if (!subject.wasAdmitted() || (!info.isActive() && subject.managerHost().isEmpty())) {
      return subject.clearFailedAttempt(obstacles);
    }
    Optional<Docker> manager =
        subject
            .managerHost()
            .or(() -> Optional.of(subject.docker()).filter(unused -> info.isManager()));
    if (subject.isForced()
        && info.isManager()
        && info.managers().size() <= 1
        && subject.managerHost().isEmpty()) {
      return List.of(
          Step.of(
              "Erase the swarm, of which " + subject.name() + " is the last manager",
              Subject::leave));
    }
    if (info.isManager() && !info.error().isEmpty() && subject.managerHost().isEmpty()) {
      if (!subject.isForced()) {
        obstacles.add(
            NodeCode.NO_QUORUM,
            subject.name()
                + " cannot be demoted: "
                + Words.sentence(info.error())
                + " With force: true it leaves anyway, and its copy of the swarm is erased");
      }
      return List.of(
          Step.of(
              "Make " + subject.name() + " leave, erasing its copy of the swarm", Subject::leave));
    }
    List<Step<Subject>> steps = new ArrayList<>();
    if (manager.isPresent()) {
      List<Node> nodes =
          subject.run().waiter().read("the list of nodes", manager.get().nodes()::list);
      if (!subject.followsAnyOf(nodes)) {
        obstacles.add(
            MemberCode.OTHER_SWARM, subject.name() + " is not in the swarm at manager_host");
      }
      NodeRecord record = new NodeRecord(subject.run(), manager.get(), info.nodeId());
      steps.addAll(
          retirement(
              record,
              nodes,
              node -> demotion(subject, record),
              subject.managerHost().isPresent(),
              obstacles));
    }
    if (subject.managerHost().isEmpty()) {
      subject
          .run()
          .result()
          .warn(
              "Without manager_host, "
                  + subject.name()
                  + (manager.isEmpty() ? " cannot be drained and" : "")
                  + " cannot remove its record. If that is still listed, swarm_prune removes it"
                  + " once it is Down.");
    }
    steps.add(Step.of("Make " + subject.name() + " leave", Subject::leave));
    return steps;
  }

  private static List<Step<Subject>> retirement(
      NodeRecord record,
      List<Node> nodes,
      Function<Node, Step<Subject>> demotion,
      boolean canRemove,
      Obstacles obstacles) {
    Node node =
        nodes.stream().filter(each -> each.id().equals(record.id())).findFirst().orElse(null);
    if (node == null) {
      return List.of();
    }
    NodeRecord.guardDemotion(nodes, node.id(), node.name(), obstacles);
    List<Step<Subject>> steps = new ArrayList<>();
    steps.add(
        undoable(
            record,
            node,
            Step.of(
                "Drain " + node.name(), tenants(record, node, nodes), unused -> record.drain())));
    if (node.isManager() || node.spec().role().equals("manager")) {
      steps.add(undoable(record, node, demotion.apply(node)));
    }
    if (canRemove) {
      steps.add(
          Step.of(
              "Remove the record of " + node.name() + " (" + node.id() + ")",
              unused -> record.remove(true)));
    }
    return steps;
  }

  /** The services that have a task on the node. Those that can run nowhere else get a warning. */
  private static List<String> tenants(NodeRecord record, Node node, List<Node> nodes) {
    Set<String> ids =
        record.manager().services().tasks().stream()
            .filter(task -> task.nodeId().equals(node.id()) && task.isLive())
            .map(Task::serviceId)
            .collect(Collectors.toSet());
    List<Node> rest = nodes.stream().filter(each -> !each.id().equals(node.id())).toList();
    List<Service> services =
        record.manager().services().list().stream()
            .filter(service -> ids.contains(service.id()))
            .toList();
    services.stream()
        .filter(service -> Placement.room(service.spec(), rest) == 0)
        .forEach(
            service ->
                record
                    .run()
                    .result()
                    .warn(
                        "Service "
                            + service.name()
                            + " can run on no node but "
                            + node.name()
                            + "."));
    return services.stream().map(Service::name).toList();
  }

  private static Step<Subject> undoable(NodeRecord record, Node node, Step<Subject> step) {
    return Step.of(
        step.description(),
        step.interrupts(),
        subject ->
            Runner.finishOrUndo(
                record.run(),
                () -> step.apply(subject),
                () -> {
                  record.setAvailability(node.spec().availability());
                  return node.name()
                      + " is still a member, and its availability is "
                      + node.spec().availability()
                      + " again.";
                },
                () ->
                    node.name()
                        + " is still a member, and may be drained. Run this again to finish."));
  }
}
