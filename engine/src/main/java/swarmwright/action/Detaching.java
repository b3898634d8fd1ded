package swarmwright.action;

import static swarmwright.protocol.ErrorCode.NETWORK_IN_USE;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import swarmwright.cluster.Placement;
import swarmwright.cluster.Tasks;
import swarmwright.docker.Mount;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.plan.SavedService;
import swarmwright.planner.Binding;
import swarmwright.planner.Handover;
import swarmwright.protocol.Failure;

/** Takes the services off the old network, and waits until the managers have no task on it. */
record Detaching(Site site) {
  void stopSlow() {
    ServiceUpdates updates = new ServiceUpdates(site);
    Set<String> slow =
        site.networkChange().services().stream()
            .filter(SavedService::isSlow)
            .map(SavedService::id)
            .collect(Collectors.toSet());
    site.waiter()
        .until(
            "the slow services to stop",
            () -> {
              List<Service> services =
                  updates.all().stream().filter(service -> slow.contains(service.id())).toList();
              List<String> outstanding = new ArrayList<>(unbind(services, id -> true));
              List<Task> tasks = site.manager().services().tasks();
              services.forEach(
                  service ->
                      tasks.stream()
                          .filter(task -> task.isLive() && task.serviceId().equals(service.id()))
                          .forEach(
                              task ->
                                  outstanding.add(
                                      "a task of " + service.name() + " is " + task.state())));
              return outstanding;
            });
  }

  void detach() {
    HeldStart.of(site).recover();
    site.waiter()
        .until(
            "the services to be detached",
            () -> unbind(new ServiceUpdates(site).all(), id -> true));
  }

  /**
   * Moves each service on as far as it can go. A service may also be deployed, or deployed again,
   * at any moment.
   */
  void awaitDetached() {
    List<String> doomed = site.networkChange().doomedIds();
    Predicate<Task> isOnOld = task -> doomed.stream().anyMatch(task::isOn);
    ServiceUpdates updates = new ServiceUpdates(site);
    // The others' ports stay withdrawn for as long as this waits.
    AtomicBoolean stuck = new AtomicBoolean();
    site.waiter()
        .unless(stuck::get)
        .until(
            "the old network to be released",
            () -> {
              List<Service> services = updates.all();
              List<Task> tasks = site.manager().services().tasks();
              List<Node> nodes = site.manager().nodes().list();
              // An undo cannot wait for a node that is down.
              List<Task> attached =
                  tasks.stream()
                      .filter(task -> task.isLive() && isOnOld.test(task))
                      .filter(
                          task ->
                              !site.isUndoing()
                                  || nodes.stream()
                                      .anyMatch(
                                          node ->
                                              node.id().equals(task.nodeId()) && node.isReady()))
                      .toList();
              List<String> outstanding =
                  new ArrayList<>(unbind(services, Tasks.byService(attached)::containsKey));
              Map<String, String> names =
                  services.stream().collect(Collectors.toMap(Service::id, Service::name));
              Map<String, List<Task>> byService = Tasks.byService(tasks);
              services.stream()
                  .filter(
                      service ->
                          doomed.stream().anyMatch(service.virtualIps()::containsKey)
                              || mustLeave(service))
                  .forEach(
                      service -> outstanding.add("service " + service.name() + " is still on it"));
              Set<String> down =
                  nodes.stream()
                      .filter(node -> node.state().equals("down"))
                      .map(Node::id)
                      .collect(Collectors.toSet());
              stuck.set(false);
              for (Task task : attached) {
                List<Task> successors =
                    byService.getOrDefault(task.serviceId(), List.of()).stream()
                        .filter(isOnOld.negate())
                        .toList();
                boolean hasNoPlace =
                    task.isRunning()
                        // A task that is stopping may yet make room.
                        && Tasks.areStuck(byService.getOrDefault(task.serviceId(), List.of()))
                        && successors.stream()
                            .anyMatch(other -> other.isWanted() && !other.isRunning());
                if (!site.isUndoing() && (down.contains(task.nodeId()) || hasNoPlace)) {
                  stuck.set(true);
                }
                outstanding.add(
                    "a task of "
                        + names.getOrDefault(task.serviceId(), "a removed service")
                        + " is "
                        + task.state()
                        + " on "
                        + Tasks.nodeName(task, nodes)
                        + Tasks.trouble(successors));
              }
              updates
                  .saved(services)
                  .forEach(
                      (saved, service) -> {
                        List<Task> own = byService.getOrDefault(service.id(), List.of());
                        updates.moveOn(
                            saved,
                            service,
                            own,
                            Placement.expectedTasks(service.spec(), saved.running(), nodes));
                        updates.noteIfDown(saved, own);
                      });
              return outstanding;
            });
  }

  private boolean mustLeave(Service service) {
    return site.networkChange().networks().stream().anyMatch(one -> one.evicts(service.spec()));
  }

  private List<String> unbind(List<Service> all, Predicate<String> hasLiveTasks) {
    List<Service> users =
        new Witnessing(site).dismiss(all).stream().filter(this::mustLeave).toList();
    Map<String, SavedService> saved = new LinkedHashMap<>();
    site.networkChange().services().forEach(each -> saved.put(each.id(), each));
    users.forEach(service -> saved.put(service.id(), save(service, saved.get(service.id()))));
    site.amend(
        site.networkChange()
            .withServices(List.copyOf(saved.values()), site.networkChange().pins()));

    Handover handover = Handover.of(site.networkChange().strategy());
    ServiceUpdates updates = new ServiceUpdates(site);
    List<String> outstanding = new ArrayList<>();
    for (Service service : users) {
      SavedService own = Objects.requireNonNull(saved.get(service.id()));
      ServiceSpec spec =
          site.networkChange()
              .pinOf(service.id())
              .map(pin -> pin.setOn(service.spec()))
              .orElse(service.spec());
      if (handover.mayDetach(spec, hasLiveTasks.test(service.id()))) {
        updates
            .update(
                service, handover.leave(new Binding(own).detach(spec, site.networkChange()), own))
            .ifPresent(outstanding::add);
      } else if (!handover.mayDetach(spec, false)) {
        updates
            .update(service, handover.leave(spec, own).withLabel(Binding.MARK, Binding.STOPPING))
            .ifPresent(outstanding::add);
      }
    }
    return outstanding;
  }

  /** What to keep of a service that is about to be detached, perhaps not for the first time. */
  private SavedService save(Service service, @Nullable SavedService known) {
    ServiceSpec spec = service.spec();
    if (known == null) {
      if (site.networkChange().services().isEmpty()
          || spec.isJob()
          || spec.mounts().stream().anyMatch(Mount::isFromNode)) {
        throw new Failure(
            NETWORK_IN_USE,
            "Service "
                + service.name()
                + " began to use "
                + site.networkChange().title()
                + " during the run");
      }
      site.warn(
          "Service "
              + service.name()
              + " was deployed during the run, and was moved with the others.");
      return SavedService.of(service, site.networkChange(), spec.replicas());
    }
    if (!Binding.markOf(service).isEmpty()) {
      return known.with(
          known.isOnIngress() ? new Binding(known).ports(spec, List.of()) : known.ports(),
          spec.replicas() > 0 ? spec.replicas() : known.replicas());
    }
    SavedService now = SavedService.of(service, site.networkChange(), known.running());
    if (Binding.isOff(service.previousLabels()) || !now.ports().equals(known.ports())) {
      site.warn(Attaching.redeployed(service));
    }
    return known.hasSpareRoom().map(now::withSpareRoom).orElse(now);
  }
}
