package swarmwright.replace;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import swarmwright.docker.Docker;
import swarmwright.docker.DockerCode;
import swarmwright.docker.DockerException;
import swarmwright.docker.Network;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.node.NodeViews;
import swarmwright.plan.Journal;
import swarmwright.plan.Lock;
import swarmwright.plan.Run;
import swarmwright.protocol.Failure;

/** What the steps of one replacement share while it holds the lock. */
final class Job {
  final Run run;
  final Docker manager;
  final NodeViews views;

  /** What fell short without stopping the job. Any makes the run fail at its end. */
  final Set<String> shortfalls = new LinkedHashSet<>();

  private final Lock lock;
  private final Journal journal;
  private final boolean reportsAreFresh;
  private Replacement work;
  private boolean undoing;

  Job(Run run, Lock lock, Journal journal, Replacement work, boolean reportsAreFresh) {
    this.reportsAreFresh = reportsAreFresh;
    this.run = run;
    this.lock = lock;
    this.journal = journal;
    this.work = work;
    this.manager = lock.guard(run.docker());
    this.views = new NodeViews(run, lock::guard);
  }

  Replacement work() {
    return work;
  }

  Subject subject() {
    return work.subject();
  }

  Handover handover() {
    return work.strategy().handover();
  }

  /** An undo goes on past what a forward run gives up at: the services must come back. */
  boolean isUndoing() {
    return undoing;
  }

  /** Whether {@code node_reports} were made after the network was, and so can vouch for it. */
  boolean reportsAreFresh() {
    return reportsAreFresh && !undoing;
  }

  void turnBack() {
    undoing = true;
    shortfalls.clear();
    work = work.aimedAt(work.origin());
  }

  void amend(Replacement amended) {
    if (!amended.equals(work)) {
      lock.amend(journal.with(amended));
      work = amended;
    }
  }

  Snapshot observe() {
    return run.waiter()
        .read("the swarm's state", () -> Snapshot.observe(manager, subject(), views.answering()));
  }

  /** The ID of the subject as it is now. */
  String networkId() {
    return run.waiter()
        .read(subject().toString(), () -> subject().find(manager))
        .map(Network::id)
        .orElseThrow(
            () -> new Failure(ReplaceCode.INCOMPLETE, "Somebody else has deleted " + subject()));
  }

  /** The journalled services that still exist. */
  Map<SavedService, Service> services(List<Service> all) {
    Map<String, Service> byId =
        all.stream().collect(Collectors.toMap(Service::id, service -> service));
    Map<SavedService, Service> found = new LinkedHashMap<>();
    work.services()
        .forEach(
            saved ->
                Optional.ofNullable(byId.get(saved.id()))
                    .ifPresent(service -> found.put(saved, service)));
    return found;
  }

  /** Updates one service. What goes wrong is returned, so that it does not hold up the others. */
  Optional<String> update(Service service, ServiceSpec spec) {
    try {
      manager.services().update(service, spec);
      return Optional.empty();
    } catch (DockerException e) {
      if (e.code() == DockerCode.DAEMON_UNREACHABLE) {
        throw e;
      }
      return Optional.of("service " + service.name() + ": " + e.getMessage());
    }
  }

  /** Resumes an update that one failed task has paused, once the service is whole again. */
  void resumeIfHealed(Service service, List<Task> tasks, int expected) {
    if (service.updateState().equals("paused")
        && !Binding.markOf(service).isEmpty()
        && tasks.stream().filter(Task::isRunning).count() >= expected
        && tasks.stream().allMatch(task -> task.isRunning() || !task.isWanted())) {
      update(service, service.spec()).ifPresent(run::progress);
    }
  }
}
