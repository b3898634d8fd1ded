package swarmwright.detour;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import swarmwright.docker.Attachment;
import swarmwright.docker.DockerException;
import swarmwright.docker.Network;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceMark;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.plan.StepContext;
import swarmwright.services.Detour;
import swarmwright.services.HeldService;
import swarmwright.services.HeldStart;
import swarmwright.services.NetworkChange;
import swarmwright.services.RestartMethod;
import swarmwright.services.SavedService;
import swarmwright.services.ServiceUpdates;
import swarmwright.services.TaskSnapshot;
import swarmwright.swarm.Tasks;

/** Makes and removes a detour's temporary overlays, and takes services onto them and off them. */
record TemporaryOverlaySteps(StepContext context) {
  private static final Duration ALLOCATION = Duration.ofSeconds(30);

  /** Returns empty if the service needs no update. */
  private interface Edit {
    Optional<ServiceSpec> apply(SavedService saved, ServiceSpec spec);
  }

  void create() {
    context.waiter().atMost(ALLOCATION).until("the temporary overlays", this::tryCreate);
  }

  private List<String> tryCreate() {
    TemporaryOverlays overlays = TemporaryOverlays.read(context);
    List<String> outstanding = new ArrayList<>();
    for (Detour.Transit transit : overlays.transits()) {
      Network network = overlays.present().get(transit.network().name());
      if (network == null) {
        context.manager().networks().create(transit.network());
      }
      if (network == null || !network.isAllocated()) {
        outstanding.add(transit.network().brief() + " is not allocated");
      }
    }
    return outstanding;
  }

  void join() {
    HeldStart.of(context).recover();
    TemporaryOverlays overlays = TemporaryOverlays.read(context);
    Set<String> joining =
        change().services().stream()
            .map(SavedService::id)
            .filter(change()::restartsFourTimes)
            .collect(Collectors.toSet());
    Predicate<Task> hasJoined =
        task ->
            overlays.attachmentsOf(task.serviceId()).stream()
                .allMatch(each -> task.isOn(each.target()));
    Edit join =
        (saved, spec) ->
            Optional.of(overlays.join(saved.id(), spec))
                .filter(joined -> !joined.attachments().equals(spec.attachments()))
                .map(joined -> paced(saved, joined));
    context.until(
        "the services to run on the temporary overlays",
        () -> roll(joining, join, hasJoined, true));
  }

  /** A task that does not come back is named by the last step. */
  void leave(List<String> serviceIds) {
    TemporaryOverlays overlays = TemporaryOverlays.read(context);
    Predicate<ServiceSpec> isOn =
        spec -> spec.attachments().stream().map(Attachment::target).anyMatch(overlays::has);
    UnaryOperator<ServiceSpec> off = overlays::leave;
    HeldStart held = HeldStart.of(context);
    held.recover();
    held.restart(
        held.read().stream()
            .filter(
                service ->
                    serviceIds.contains(service.id())
                        && isOn.test(service.spec())
                        && service.restartsInOneRound())
            .collect(Collectors.toMap(HeldService::id, service -> off)));
    Set<String> leaving = Set.copyOf(serviceIds);
    Edit leave = (saved, spec) -> Optional.of(spec).filter(isOn).map(off).map(saved::onAllItsNodes);
    context.until(
        "the services to leave the temporary overlays",
        () ->
            roll(
                leaving,
                leave,
                task -> task.addresses().keySet().stream().noneMatch(overlays::has),
                false));
    Edit none = (saved, spec) -> Optional.empty();
    context.tryUntil("their tasks to run", () -> roll(leaving, none, task -> true, true));
  }

  void remove() {
    context.until("the temporary overlays to go", this::tryRemove);
  }

  private List<String> tryRemove() {
    List<String> outstanding = new ArrayList<>();
    for (Network network : TemporaryOverlays.read(context).present().values()) {
      try {
        context.manager().networks().remove(network.id());
        outstanding.add(network.name() + " has yet to be checked");
      } catch (DockerException e) {
        if (!e.isInUse()) {
          throw e;
        }
        outstanding.add(e.getMessage());
      }
    }
    return outstanding;
  }

  /** Sets the hold and the rolling update policy. The last step of the change removes both. */
  private ServiceSpec paced(SavedService saved, ServiceSpec spec) {
    RestartMethod restart = RestartMethod.of(change().strategy());
    ServiceSpec held = change().held(saved.id(), spec);
    return restart
        .enter(restart.leave(held, saved), saved)
        .with(spec.mark() == ServiceMark.NONE ? ServiceMark.ATTACHED : spec.mark());
  }

  /**
   * Makes the updates that {@code edit} asks for. Lists each task that has yet to be replaced or,
   * with {@code awaitsRunning}, to run.
   */
  private List<String> roll(
      Set<String> serviceIds, Edit edit, Predicate<Task> isMoved, boolean awaitsRunning) {
    ServiceUpdates updates = new ServiceUpdates(context);
    List<Service> services =
        updates.all().stream().filter(service -> serviceIds.contains(service.id())).toList();
    TaskSnapshot snapshot = TaskSnapshot.take(context.manager());
    List<String> outstanding = new ArrayList<>();
    for (Map.Entry<SavedService, Service> entry : updates.saved(services).entrySet()) {
      SavedService saved = entry.getKey();
      Service service = entry.getValue();
      List<Task> tasks = snapshot.of(service);
      int expected = snapshot.expected(service, saved);
      Optional<ServiceSpec> edited = edit.apply(saved, service.spec());
      if (edited.isPresent()) {
        outstanding.add(updates.submit(service, edited.get()));
      } else {
        updates.moveOn(saved, service, tasks, expected);
      }
      List<Task> moved = tasks.stream().filter(isMoved).toList();
      long behind =
          snapshot.onReadyNodes(service).stream()
              .filter(task -> task.isLive() && !isMoved.test(task))
              .count();
      long missing = Math.max(behind, awaitsRunning ? expected - Tasks.running(moved) : 0);
      String progress = Tasks.running(moved) + " of " + expected + " tasks" + Tasks.trouble(moved);
      String text = "service " + service.name() + " has moved " + progress;
      outstanding.addAll(Collections.nCopies((int) missing, text));
    }
    return outstanding;
  }

  private NetworkChange change() {
    return context.change(NetworkChange.class);
  }
}
