package swarmwright.gwbridge;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import swarmwright.docker.Docker;
import swarmwright.docker.Info;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.node.NodeCode;
import swarmwright.node.Quorum;
import swarmwright.plan.Journal;
import swarmwright.plan.Lock;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.PlanCode;
import swarmwright.plan.Run;
import swarmwright.plan.Step;

/** Plans the cluster's half of a rebuild, and holds the swarm's lock for it. */
final class ClusterHalf {
  private final Run run;
  private final ClusterSteps cluster;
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
    this.cluster = new ClusterSteps(run, lock.guard(docker), work);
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
   * {@code docker} must be a manager with quorum.
   */
  static Optional<ClusterHalf> plan(
      Run run,
      Docker docker,
      String nodeId,
      Method method,
      boolean nodeResumes,
      Obstacles obstacles) {
    Info info = docker.info();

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
            unused -> cluster.awaitDrained()));
    if (rejoinsAsManager()) {
      steps.add(Step.of("Demote " + work.hostname(), unused -> cluster.demote()));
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
              unused -> cluster.adopt(currentId.get())));
    }
    steps.add(
        Step.of(
            "Set "
                + work.hostname()
                + " back to "
                + work.spec().availability()
                + ", and wait until the services are whole",
            unused -> cluster.reopen(currentId.get())));
    return new Plan<>(steps);
  }

  private boolean rejoinsAsManager() {
    return work.method() == Method.REJOIN && work.spec().role().equals("manager");
  }
}
