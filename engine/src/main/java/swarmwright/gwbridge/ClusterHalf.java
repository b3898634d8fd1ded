package swarmwright.gwbridge;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import swarmwright.docker.Docker;
import swarmwright.docker.Info;
import swarmwright.docker.Node;
import swarmwright.docker.NodeSpec;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.node.ManagerGuard;
import swarmwright.node.NodeCode;
import swarmwright.node.Placement;
import swarmwright.node.Quorum;
import swarmwright.plan.Journal;
import swarmwright.plan.Lock;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.PlanCode;
import swarmwright.plan.Run;
import swarmwright.plan.Step;

/** The steps on a manager: take the node out of service, and put it back as it was. */
final class ClusterHalf {
  private final Run run;
  private final Docker manager;
  private final Lock lock;
  private final String managerName;
  private final ClusterWork work;
  private final List<String> displaced;
  private final boolean resumes;

  private ClusterHalf(
      Run run,
      Docker docker,
      Info info,
      ClusterWork work,
      List<Service> services,
      boolean resumes) {
    this.run = run;
    this.lock = new Lock(run, docker, info.hostname(), run.args().find(Lock.RUN_ID));
    this.manager = lock.guard(docker);
    this.managerName = info.hostname();
    this.work = work;
    this.displaced =
        services.stream()
            .filter(service -> work.running().containsKey(service.id()))
            .map(Service::name)
            .toList();
    this.resumes = resumes;
  }

  /** The node's unfinished work in the swarm's journal, if any. */
  static Optional<ClusterWork> unfinished(Optional<Journal> journal, String nodeId) {
    return journal
        .filter(found -> found.operation().equals(NodeWork.OPERATION))
        .map(found -> found.work(ClusterWork.class))
        .filter(work -> work.nodeId().equals(nodeId));
  }

  /**
   * Empty if an obstacle says why not, or if a rejoin has come as far as removing the old record.
   */
  static Optional<ClusterHalf> plan(
      Run run,
      Docker docker,
      String nodeId,
      Method method,
      boolean nodeResumes,
      Obstacles obstacles) {
    Info info = docker.info();
    if (!ManagerGuard.check(run, docker, info, obstacles)) {
      return Optional.empty();
    }
    Optional<Journal> journal = Journal.find(docker);
    List<Service> services = docker.services().list();
    Optional<ClusterWork> unfinished = unfinished(journal, nodeId);
    if (unfinished.isPresent()) {
      return Optional.of(new ClusterHalf(run, docker, info, unfinished.get(), services, true));
    }
    journal.ifPresent(
        other ->
            obstacles.add(
                PlanCode.OTHER_WORK_UNFINISHED,
                other.describe() + " If it no longer runs: " + other.remedy()));
    List<Node> nodes = run.waiter().read("the nodes", docker.nodes()::listSettled);
    Optional<Node> node = nodes.stream().filter(each -> each.id().equals(nodeId)).findFirst();
    if (node.isEmpty() && !nodeResumes) {
      obstacles.add(
          NodeCode.FOREIGN_NODE, "The swarm of " + info.hostname() + " has no node " + nodeId);
    }
    if (method == Method.REJOIN
        && info.nodeId().equals(nodeId)
        && Quorum.of(nodes).managers().size() > 1) {
      obstacles.add(
          GwbridgeCode.MANAGER_NEEDED,
          "A manager cannot see its own rejoin through. Set manager_host to another manager");
    }
    return node.map(
            found ->
                new ClusterGuards(
                        nodes, services, docker.services().tasks(), obstacles, run.result()::warn)
                    .check(found, method, run.args().get(GwbridgeOptions.ALLOW_DOWNTIME)))
        .map(work -> new ClusterHalf(run, docker, info, work, services, false));
  }

  void takeLock() {
    if (resumes) {
      lock.takeOver();
    } else {
      lock.acquire(
          Journal.begin(
              run,
              managerName,
              NodeWork.OPERATION,
              NodeWork.summary(work.hostname()) + ", which may be drained,",
              NodeWork.REMEDY,
              work));
    }
  }

  Lock lock() {
    return lock;
  }

  boolean resumes() {
    return resumes;
  }

  <C> Plan<C> drain() {
    List<Step<C>> steps = new ArrayList<>();
    steps.add(
        Step.of(
            "Drain " + work.hostname() + ", and wait until its tasks run elsewhere",
            displaced,
            unused -> awaitDrained()));
    if (rejoinsAsManager()) {
      steps.add(Step.of("Demote " + work.hostname(), unused -> demote()));
    }
    return new Plan<>(steps);
  }

  /** {@code currentId} gives the node's ID by then, which a rejoin changes. */
  <C> Plan<C> restore(Supplier<String> currentId) {
    List<Step<C>> steps = new ArrayList<>();
    if (work.method() == Method.REJOIN) {
      steps.add(
          Step.of(
              "Give " + work.hostname() + " its role and labels back, and remove its old record",
              unused -> adopt(currentId.get())));
    }
    steps.add(
        Step.of(
            "Set "
                + work.hostname()
                + " back to "
                + work.spec().availability()
                + ", and wait until the services are whole",
            unused -> reopen(currentId.get())));
    return new Plan<>(steps);
  }

  private boolean rejoinsAsManager() {
    return work.method() == Method.REJOIN && work.spec().role().equals("manager");
  }

  /** Updates the node if {@code change} makes a difference, and returns it as it was read. */
  private Optional<Node> update(String nodeId, UnaryOperator<NodeSpec> change) {
    Optional<Node> node = manager.nodes().find(nodeId);
    node.filter(found -> !change.apply(found.spec()).equals(found.spec()))
        .ifPresent(found -> manager.nodes().update(found, change.apply(found.spec())));
    return node;
  }

  private void awaitDrained() {
    run.waiter()
        .until(
            work.hostname() + " to be drained",
            () -> {
              if (update(work.nodeId(), spec -> spec.withAvailability("drain"))
                  .filter(Node::isReady)
                  .isEmpty()) {
                return List
                    .of(); // It has left, or its daemon is down, in a run that is being resumed.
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

  private void demote() {
    run.waiter()
        .until(
            work.hostname() + " to be demoted",
            () ->
                update(work.nodeId(), spec -> spec.withRole("worker"))
                        .filter(Node::isManager)
                        .isPresent()
                    ? List.of("it is still in the raft group")
                    : List.of());
  }

  private void adopt(String nodeId) {
    run.waiter()
        .until(
            work.hostname() + " to have its role and labels",
            () -> {
              // The old record has any labels that were added meanwhile.
              Optional<Node> old = manager.nodes().find(work.nodeId());
              update(
                  nodeId,
                  spec ->
                      new NodeSpec(
                          work.spec().name(),
                          work.spec().role(),
                          spec.availability(),
                          old.map(node -> node.spec().labels())
                              .orElse(
                                  spec.labels().isEmpty() ? work.spec().labels() : spec.labels())));
              if (!nodeId.equals(work.nodeId())) {
                manager.nodes().remove(work.nodeId(), true);
              }
              return List.of();
            });
  }

  private void reopen(String nodeId) {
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
        .until(
            work.hostname() + " to be " + work.spec().availability(),
            () -> {
              update(
                  nodeId,
                  spec ->
                      spec.availability().equals("drain")
                          ? spec.withAvailability(work.spec().availability())
                          : spec);
              return List.of();
            });
    run.waiter()
        .until("the services to be whole", () -> shortOfTasks(manager.services().tasks(), ""));
  }
}
