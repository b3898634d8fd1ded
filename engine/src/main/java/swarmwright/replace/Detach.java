package swarmwright.replace;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.node.Placement;
import swarmwright.protocol.Failure;

/** Takes the services off the old network, and waits until nothing is attached to it anywhere. */
record Detach(String networkId) {

  void unbind(Job job) {
    job.run
        .waiter()
        .until(
            "the services to be detached",
            () -> unbind(job, job.manager.services().list(), serviceId -> true));
  }

  void awaitRelease(Job job) {
    job.run
        .waiter()
        .until(
            "the old network to be released",
            () -> {
              List<String> outstanding = holdersInCluster(job);
              return outstanding.isEmpty()
                  ? job.views.answering().values().stream()
                      .flatMap(report -> report.stillAttached(networkId).stream())
                      .toList()
                  : outstanding;
            });
    job.views.awaitGossip(networkId);
  }

  /**
   * Moves each service on as far as it can go, and says what the managers still have on the
   * network.
   */
  private List<String> holdersInCluster(Job job) {
    List<Service> services = job.manager.services().list();
    List<Task> tasks = job.manager.services().tasks();
    List<Node> nodes = job.manager.nodes().list();
    List<Task> attached =
        tasks.stream()
            .filter(task -> task.isLive() && task.isOn(networkId) && !isAbandoned(job, task, nodes))
            .toList();
    Set<String> busy = attached.stream().map(Task::serviceId).collect(Collectors.toSet());
    // A service may also be deployed, or deployed again, at any moment.
    List<String> outstanding = new ArrayList<>(unbind(job, services, busy::contains));
    Map<String, String> names =
        services.stream().collect(Collectors.toMap(Service::id, Service::name));
    Map<String, List<Task>> byService =
        tasks.stream().collect(Collectors.groupingBy(Task::serviceId));
    for (Service service : services) {
      if (service.virtualIps().containsKey(networkId)
          || job.subject().isUsedBy(service.spec(), networkId)) {
        outstanding.add("service " + service.name() + " is still on it");
      }
    }
    for (Task task : attached) {
      List<Task> successors =
          byService.getOrDefault(task.serviceId(), List.of()).stream()
              .filter(other -> !other.isOn(networkId))
              .toList();
      outstanding.add(
          "a task of "
              + names.getOrDefault(task.serviceId(), "a removed service")
              + " is "
              + task.state()
              + " on "
              + Tasks.nodeName(task, nodes)
              + Tasks.trouble(successors));
    }
    job.services(services)
        .forEach(
            (saved, service) ->
                job.resumeIfHealed(
                    service,
                    byService.getOrDefault(service.id(), List.of()),
                    Placement.expectedTasks(service.spec(), saved.running(), nodes)));
    return outstanding;
  }

  /** An undo cannot wait for a node that is down. */
  private static boolean isAbandoned(Job job, Task task, List<Node> nodes) {
    return job.isUndoing()
        && nodes.stream().noneMatch(node -> node.id().equals(task.nodeId()) && node.isReady());
  }

  private List<String> unbind(Job job, List<Service> all, Predicate<String> hasLiveTasks) {
    List<Service> users =
        all.stream().filter(service -> job.subject().isUsedBy(service.spec(), networkId)).toList();
    if (users.isEmpty()) {
      return List.of();
    }
    Map<String, SavedService> saved = new LinkedHashMap<>();
    job.work().services().forEach(each -> saved.put(each.id(), each));
    users.forEach(service -> saved.put(service.id(), save(job, service, saved.get(service.id()))));
    job.amend(job.work().with(List.copyOf(saved.values())));
    List<String> outstanding = new ArrayList<>();
    for (Service service : users) {
      SavedService own = Objects.requireNonNull(saved.get(service.id()));
      Handover handover = job.handover();
      if (handover.mayDetach(service.spec(), hasLiveTasks.test(service.id()))) {
        job.update(service, handover.leave(new Binding(own).detach(service.spec(), networkId), own))
            .ifPresent(outstanding::add);
      } else if (!handover.mayDetach(service.spec(), false)) {
        job.update(
                service,
                handover.leave(service.spec(), own).withLabel(Binding.MARK, Binding.STOPPING))
            .ifPresent(outstanding::add);
      }
    }
    return outstanding;
  }

  /** What to keep of a service that is about to be detached, perhaps not for the first time. */
  private SavedService save(Job job, Service service, @Nullable SavedService known) {
    if (known != null && !Binding.markOf(service).isEmpty()) {
      return known.updatedFrom(service.spec());
    }
    SavedService now = SavedService.of(service, job.subject(), networkId, List.of());
    if (known == null) {
      if (job.work().strategy() == Strategy.REFUSE
          || job.work().target().isEmpty()
          || service.spec().isJob()) {
        throw new Failure(
            ReplaceCode.NETWORK_IN_USE,
            "Service " + service.name() + " began to use " + job.subject() + " during the run");
      }
      job.run
          .result()
          .warn(
              "Service "
                  + service.name()
                  + " was deployed during the run, and was moved with the others.");
      return now.withRunning(now.replicas());
    }
    if (Binding.isOff(service.previousLabels()) || !now.ports().equals(known.ports())) {
      job.run
          .result()
          .warn(
              "Service "
                  + service.name()
                  + " was redeployed during the run. Its new spec is kept.");
    }
    return now.withRunning(known.running());
  }
}
