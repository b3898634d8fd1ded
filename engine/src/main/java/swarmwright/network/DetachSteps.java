package swarmwright.network;

import static swarmwright.protocol.ErrorCode.NETWORK_IN_USE;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import swarmwright.detour.Halves;
import swarmwright.detour.TemporaryOverlays;
import swarmwright.docker.Attachment;
import swarmwright.docker.Mount;
import swarmwright.docker.Node;
import swarmwright.docker.NodeStatus;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceMark;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.docker.TaskState;
import swarmwright.ingress.SandboxCheck;
import swarmwright.plan.StepContext;
import swarmwright.protocol.Failure;
import swarmwright.services.HeldStart;
import swarmwright.services.NetworkChange;
import swarmwright.services.RestartMethod;
import swarmwright.services.SavedService;
import swarmwright.services.ServiceAttachments;
import swarmwright.services.ServiceUpdates;
import swarmwright.swarm.Placement;
import swarmwright.swarm.Tasks;

/** Takes the services off the old network, and waits until the managers have no task on it. */
record DetachSteps(StepContext context) {
  void stopSlow() {
    Set<String> slow =
        change().services().stream()
            .filter(SavedService::isSlow)
            .map(SavedService::id)
            .collect(Collectors.toSet());
    awaitScaledDown();
    LostTasks lost = new LostTasks(context.waiter().time());
    context.until("the slow services to stop", lost.watching(() -> tryStop(slow, lost)));
  }

  private List<String> tryStop(Set<String> ids, LostTasks lost) {
    List<Service> services = context.manager().services().list(ids);
    List<String> outstanding = new ArrayList<>(detachUsers(services, unused -> true));
    Map<String, List<Task>> tasks = Tasks.byService(context.manager().services().tasks());
    // Read again, since an update that has just deleted the tasks' records must be noticed.
    services = context.manager().services().list(ids);
    lost.see(services, context.manager().nodes().list());
    for (Service service : services) {
      tasks.getOrDefault(service.id(), List.of()).stream()
          .filter(Task::isLive)
          .forEach(task -> outstanding.add("a task of " + service.name() + " is " + task.state()));
      if (mustLeave(service) && lost.mayBelongTo(service)) {
        outstanding.add("service " + service.name() + " is within its grace period");
      }
    }
    return outstanding;
  }

  /** An update of their service would delete the records of these tasks: see {@link LostTasks}. */
  private void awaitScaledDown() {
    context.until(
        "the tasks of earlier scaling to stop",
        () -> {
          List<Task> leaving =
              context.manager().services().tasks().stream()
                  .filter(task -> task.isLive() && task.desiredState() == TaskState.REMOVE)
                  .filter(this::isOnOld)
                  .toList();
          List<Node> nodes = leaving.isEmpty() ? List.of() : context.manager().nodes().list();
          return nodes.stream()
              .filter(Node::isReady)
              .flatMap(
                  node ->
                      leaving.stream()
                          .filter(task -> task.nodeId().equals(node.id()))
                          .map(task -> "a task is " + task.state() + " on " + node.name()))
              .toList();
        });
  }

  void detach(boolean onlyHalves) {
    HeldStart.of(context).recover();
    awaitScaledDown();
    ServiceUpdates updates = new ServiceUpdates(context);
    context.until(
        "the services to be detached",
        () ->
            onlyHalves ? detachHalves(updates.all()) : detachUsers(updates.all(), unused -> true));
  }

  /**
   * The relay needs their addresses on the temporary overlays. A service that an earlier run has
   * brought half-way back is in halves already, and an update now would take its tasks out of the
   * mesh before the nodes have switched.
   */
  private List<String> detachHalves(List<Service> all) {
    List<Service> services =
        all.stream()
            .filter(
                service ->
                    change().movesInHalves(service.id()) && !Halves.isWaitingToReturn(service))
            .toList();
    List<String> outstanding =
        new ArrayList<>(
            update(services.stream().filter(this::mustLeave).toList(), unused -> true, true));
    for (Service service : services) {
      if (mustLeave(service)
          || (Halves.isWaiting(service.spec())
              && !service.spec().attachments().stream()
                  .map(Attachment::target)
                  .allMatch(service.virtualIps()::containsKey))) {
        outstanding.add("service " + service.name() + " has no address on its temporary overlay");
      }
    }
    return outstanding;
  }

  /** Repeats the detaching as it waits, because a service may be deployed again at any moment. */
  void awaitDetached() {
    LostTasks lost = new LostTasks(context.waiter().time());
    // This gives up early if it is stuck, because all ports stay unpublished while it waits.
    AtomicBoolean stuck = new AtomicBoolean();
    context
        .waiter()
        .unless(stuck::get)
        .until("the old network to be released", lost.watching(() -> tryDetach(stuck, lost)));
  }

  /** Lists what is still on the old networks, and sets {@code stuck} if waiting cannot help. */
  private List<String> tryDetach(AtomicBoolean stuck, LostTasks lost) {
    List<String> old = change().oldIds();

    ServiceUpdates updates = new ServiceUpdates(context);
    List<Service> services = updates.all();
    List<Task> tasks = context.manager().services().tasks();
    List<Node> nodes = context.manager().nodes().list();
    // An undo cannot wait for a node that is down.
    List<String> ready = nodes.stream().filter(Node::isReady).map(Node::id).toList();
    List<Task> attached =
        tasks.stream()
            .filter(task -> task.isLive() && isOnOld(task))
            .filter(task -> !context.isUndoing() || ready.contains(task.nodeId()))
            .toList();
    lost.see(services, nodes);
    Set<String> occupied = Tasks.byService(attached).keySet();
    List<String> outstanding =
        new ArrayList<>(
            detachUsers(
                services, service -> occupied.contains(service.id()) || lost.mayBelongTo(service)));
    Map<String, String> names =
        services.stream().collect(Collectors.toMap(Service::id, Service::name));
    Map<String, List<Task>> byService = Tasks.byService(tasks);
    for (Service service : services) {
      if (old.stream().anyMatch(service.virtualIps()::containsKey) || mustLeave(service)) {
        outstanding.add("service " + service.name() + " is still on it");
      }
    }
    List<String> down =
        nodes.stream().filter(node -> node.state() == NodeStatus.DOWN).map(Node::id).toList();
    stuck.set(false);
    for (Task task : attached) {
      List<Task> siblings = byService.getOrDefault(task.serviceId(), List.of());
      List<Task> successors = siblings.stream().filter(other -> !isOnOld(other)).toList();
      boolean hasNoPlace =
          task.isRunning()
              // A task that is stopping may yet make room.
              && Tasks.areStuck(siblings)
              && successors.stream().anyMatch(other -> other.isWanted() && !other.isRunning());
      if (!context.isUndoing() && (down.contains(task.nodeId()) || hasNoPlace)) {
        stuck.set(true);
      }
      String service = names.getOrDefault(task.serviceId(), "a removed service");
      String state = task.state() + " on " + Tasks.nodeName(task, nodes);
      outstanding.add("a task of " + service + " is " + state + Tasks.trouble(successors));
    }
    updates
        .saved(services)
        .forEach(
            (saved, service) -> {
              List<Task> ofService = byService.getOrDefault(service.id(), List.of());
              int expected = Placement.expectedTasks(service.spec(), saved.running(), nodes);
              updates.moveOn(saved, service, ofService, expected);
              updates.noteIfDown(saved, ofService);
            });
    return outstanding;
  }

  private boolean isOnOld(Task task) {
    return change().oldIds().stream().anyMatch(task::isOn);
  }

  private boolean mustLeave(Service service) {
    return change().networks().stream().anyMatch(each -> each.evicts(service.spec()));
  }

  private List<String> detachUsers(List<Service> services, Predicate<Service> hasLiveTasks) {
    List<Service> users =
        new SandboxCheck(context).dismiss(services).stream().filter(this::mustLeave).toList();
    List<String> outstanding = new ArrayList<>(update(users, hasLiveTasks, false));
    ServiceUpdates updates = new ServiceUpdates(context);
    updates
        .saved(services)
        .forEach(
            (saved, service) -> {
              if (Halves.isWaitingToLeave(service) && !mustLeave(service)) {
                updates
                    .update(service, Halves.release(service.spec(), saved))
                    .ifPresent(outstanding::add);
              }
            });
    return outstanding;
  }

  private List<String> update(
      List<Service> users, Predicate<Service> hasLiveTasks, boolean onlyHalves) {
    Map<String, SavedService> saved = new LinkedHashMap<>();
    change().services().forEach(each -> saved.put(each.id(), each));
    users.forEach(service -> saved.put(service.id(), save(service, saved.get(service.id()))));
    context.amend(change().withServices(List.copyOf(saved.values()), change().holds()));

    RestartMethod restart = RestartMethod.of(change().strategy());
    ServiceUpdates updates = new ServiceUpdates(context);
    Optional<TemporaryOverlays> overlays =
        users.stream()
            .map(Service::id)
            .filter(change()::movesInHalves)
            .findAny()
            .map(unused -> TemporaryOverlays.read(context));
    List<String> outstanding = new ArrayList<>();
    for (Service service : users) {
      SavedService before = Objects.requireNonNull(saved.get(service.id()));
      ServiceSpec spec = change().held(service.id(), service.spec());
      if (restart.mayDetach(spec, hasLiveTasks.test(service))) {
        ServiceSpec detached =
            restart.leave(new ServiceAttachments(before).detach(spec, change()), before);
        if (change().movesInHalves(service.id())) {
          detached = overlays.orElseThrow().join(service.id(), detached);
        }
        updates
            .update(service, onlyHalves ? Halves.leaveWithHalf(detached, before) : detached)
            .ifPresent(outstanding::add);
      } else if (!restart.mayDetach(spec, false)) {
        updates
            .update(service, restart.leave(spec, before).with(ServiceMark.STOPPING))
            .ifPresent(outstanding::add);
      }
    }
    return outstanding;
  }

  /** What to keep of a service that is about to be detached, perhaps not for the first time. */
  private SavedService save(Service service, @Nullable SavedService known) {
    ServiceSpec spec = service.spec();
    if (known == null) {
      if (change().services().isEmpty()
          || spec.isJob()
          || spec.mounts().stream().anyMatch(Mount::isFromNode)) {
        throw new Failure(
            NETWORK_IN_USE,
            "Service " + service.name() + " began to use " + change().title() + " during the run");
      }
      context.warn(
          "Service "
              + service.name()
              + " was deployed during the run, and was moved with the others.");
      return SavedService.of(service, change(), spec.replicas());
    }
    if (service.isMarked()) {
      return known.with(
          known.isOnIngress()
              ? new ServiceAttachments(known).ports(spec, List.of())
              : known.ports(),
          spec.replicas() > 0 ? spec.replicas() : known.replicas());
    }
    SavedService now = SavedService.of(service, change(), known.running());
    if (service.previousMark().isOffNetwork() || !now.ports().equals(known.ports())) {
      context.warn(AttachSteps.redeployed(service));
    }
    return now.withRoom(known.hasSpareRoom(), known.waiting());
  }

  private NetworkChange change() {
    return context.change(NetworkChange.class);
  }
}
