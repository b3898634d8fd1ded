package swarmwright.network;

import static swarmwright.protocol.ErrorCode.TIMEOUT;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.detour.FirstTask;
import swarmwright.detour.Halves;
import swarmwright.detour.TemporaryOverlays;
import swarmwright.docker.Port;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceMark;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.docker.TaskState;
import swarmwright.plan.StepContext;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;
import swarmwright.services.HeldStart;
import swarmwright.services.NetworkChange;
import swarmwright.services.Replacement;
import swarmwright.services.RestartMethod;
import swarmwright.services.SavedService;
import swarmwright.services.ServiceAttachments;
import swarmwright.services.ServiceRestore;
import swarmwright.services.ServiceUpdates;
import swarmwright.services.TaskSnapshot;
import swarmwright.swarm.Tasks;

/** Puts the services on the new network, and then gives them their own settings back. */
record AttachSteps(StepContext context) {
  /**
   * A task that is missing. There is one for each, so that a long rolling update counts as
   * progress.
   */
  record Gap(String words, boolean isNetworksFault, boolean isStuck) {}

  static String redeployed(Service service) {
    return "Service " + service.name() + " was redeployed during the run. Its new spec is kept.";
  }

  static Stream<Port> portsOf(Service service) {
    return Stream.concat(service.ports().stream(), service.spec().ports().stream());
  }

  void attach(boolean isAfterDetour) {
    Map<String, String> ids = new HashMap<>();
    for (Replacement replacement : change().networks()) {
      ids.put(replacement.network().name(), context.observer().require(replacement.network()).id());
    }
    HeldStart held = HeldStart.of(context);
    held.recover();
    // A service that has yet to leave a temporary overlay restarts once more anyway.
    Set<String> first = new HashSet<>(held.startingInOneRound());
    change().detour().ifPresent(detour -> first.removeIf(detour::hasOnTransit));
    if (!first.isEmpty()) {
      Map<String, UnaryOperator<ServiceSpec>> edits = new HashMap<>();
      Attach collect =
          (service, edit) -> {
            edits.put(service.id(), edit);
            return Optional.empty();
          };
      context.tryUntil(
          "the held services to have their ports",
          () -> advance(service -> first.contains(service.id()), ids, collect));
      held.restart(edits);
    }
    Optional<TaskSnapshot> snapshot =
        change()
            .redirect()
            .map(unused -> context.read("the tasks", () -> TaskSnapshot.take(context.manager())));
    Map<String, SavedService> saved = savedById();
    TemporaryOverlays overlays = TemporaryOverlays.read(context);
    ServiceUpdates updates = new ServiceUpdates(context);
    Attach update =
        (service, edit) -> {
          ServiceSpec spec = edit.apply(service.spec());
          int running = snapshot.map(now -> Tasks.running(now.onReadyNodes(service))).orElse(0);
          SavedService before = Objects.requireNonNull(saved.get(service.id()));
          if (change().movesInHalves(service.id())) {
            spec = overlays.leave(spec);
            spec = isAfterDetour || running < 2 ? spec : Halves.returnWithHalf(spec, running);
          } else if (FirstTask.goesAhead(change(), before, running)) {
            spec = FirstTask.hold(spec);
          }
          return updates.update(service, spec);
        };
    // When a detour is given up, a service that is still on both paths stays so until the nodes are
    // back on the mesh.
    Predicate<Service> isDue = service -> isAfterDetour || !Halves.isWaitingToLeave(service);
    context.until("the services to be attached", () -> advance(isDue, ids, update));
    if (isAfterDetour) {
      context.until(
          "the updates to go on",
          () ->
              updates.saved(updates.all()).entrySet().stream()
                  .filter(each -> Halves.isWaiting(each.getValue().spec()))
                  .flatMap(
                      each ->
                          updates
                              .update(
                                  each.getValue(),
                                  Halves.release(each.getValue().spec(), each.getKey()))
                              .stream())
                  .toList());
    }
  }

  /** Receives the edit that attaches a service, and returns an error if it fails. */
  private interface Attach {
    Optional<String> apply(Service service, UnaryOperator<ServiceSpec> edit);
  }

  private List<String> advance(
      Predicate<Service> isChosen, Map<String, String> ids, Attach attach) {
    ServiceUpdates updates = new ServiceUpdates(context);
    List<Service> services = updates.all();
    Map<String, Set<String>> holders = new HashMap<>();
    for (Service service : services) {
      for (Port port : portsOf(service).toList()) {
        holders.computeIfAbsent(port.toString(), unused -> new HashSet<>()).add(service.id());
      }
    }
    List<String> outstanding = new ArrayList<>();
    List<Service> chosen = services.stream().filter(isChosen).toList();
    for (Map.Entry<SavedService, Service> entry : updates.saved(chosen).entrySet()) {
      Set<String> self = Set.of(entry.getValue().id());
      List<Port> taken =
          entry.getKey().published().stream()
              .filter(port -> !self.containsAll(holders.getOrDefault(port.toString(), self)))
              .toList();
      advance(entry.getKey(), entry.getValue(), ids, taken, attach).ifPresent(outstanding::add);
    }
    return outstanding;
  }

  private Map<String, SavedService> savedById() {
    return change().services().stream().collect(Collectors.toMap(SavedService::id, each -> each));
  }

  private Optional<String> advance(
      SavedService saved,
      Service service,
      Map<String, String> ids,
      List<Port> taken,
      Attach attach) {
    ServiceMark mark = service.mark();
    if (mark == ServiceMark.NONE && service.previousMark().isOffNetwork()) {
      context.warn(redeployed(service));
    }
    if (mark == ServiceMark.NONE || mark == ServiceMark.ATTACHED) {
      return Optional.empty();
    }
    ServiceUpdates updates = new ServiceUpdates(context);
    ServiceAttachments attachments = new ServiceAttachments(saved);
    List<Port> fixable = attachments.fixablePorts(taken);
    if (!service.ports().containsAll(fixable)) {
      String ports = Words.named("port", fixable);
      Optional<String> waiting =
          Optional.of("service " + service.name() + " does not have " + ports + " yet");
      return mark == ServiceMark.PINNED
          ? waiting
          : updates.update(service, attachments.fixPorts(service.spec(), taken)).or(() -> waiting);
    }
    RestartMethod restart = RestartMethod.of(change().strategy());
    boolean isLastRestart = !change().restartsFourTimes(saved.id());
    return attach.apply(
        service,
        spec ->
            restart.enter(
                attachments.attach(isLastRestart ? saved.onAllItsNodes(spec) : spec, ids, taken),
                saved));
  }

  /** A service that cannot start causes an undo only if the new network is the reason. */
  void awaitTasks(boolean isAfterDetour) {
    Wait wait =
        change().redirect().isPresent() && !isAfterDetour ? Wait.BEHIND_DETOUR : Wait.FOR_ALL;
    String ingressId = ingressId();
    List<Gap> gaps = new ArrayList<>();
    context
        .waiter()
        .unless(() -> !gaps.isEmpty() && gaps.stream().allMatch(Gap::isStuck))
        .tryUntil(
            "the tasks to run",
            () -> {
              gaps.clear();
              gaps.addAll(gaps(ingressId, wait));
              return gaps.stream().map(Gap::words).toList();
            });
    if (!context.isUndoing() && gaps.stream().anyMatch(Gap::isNetworksFault)) {
      throw new Failure(
          TIMEOUT,
          "Tasks do not start on the new network: "
              + gaps.stream().map(Gap::words).distinct().collect(Collectors.joining("; ")));
    }
  }

  /** Empty unless the ingress network is among the change's. */
  String ingressId() {
    NetworkChange change = change();
    return change.hasIngress() ? context.observer().require(change.first().network()).id() : "";
  }

  /**
   * Why the missing tasks are listed. A wait also resumes updates that are held or needlessly
   * paused.
   */
  enum Wait {
    /** Until the nodes can switch back, which a task that is stopping does not hinder. */
    BEHIND_DETOUR,
    FOR_ALL,
    NONE
  }

  List<Gap> gaps(String ingressId, Wait wait) {
    boolean resumesUpdates = wait != Wait.NONE;
    ServiceUpdates updates = new ServiceUpdates(context);
    List<Service> services = updates.all();
    TaskSnapshot snapshot = TaskSnapshot.take(context.manager());

    List<Gap> gaps = new ArrayList<>();
    for (Map.Entry<SavedService, Service> entry : updates.saved(services).entrySet()) {
      SavedService saved = entry.getKey();
      Service service = entry.getValue();
      String title = "service " + service.name();
      List<Task> tasks = snapshot.of(service);
      boolean waitsHalfWay = wait == Wait.BEHIND_DETOUR && Halves.isWaiting(service.spec());
      int expected = waitsHalfWay ? Halves.size(service.spec()) : snapshot.expected(service, saved);
      if (resumesUpdates && FirstTask.isHeld(service.spec())) {
        updates.update(service, FirstTask.release(service.spec(), saved));
      } else if (resumesUpdates && !waitsHalfWay) {
        updates.moveOn(saved, service, tasks, expected);
        updates.noteIfDown(saved, tasks);
      }
      List<Task> running =
          snapshot.onReadyNodes(service).stream()
              .filter(task -> task.state() == TaskState.RUNNING)
              .toList();
      long moved =
          running.stream()
              .filter(task -> task.isWanted() && Tasks.isCurrent(task, service, ingressId))
              .count();
      long behind =
          running.stream()
              .filter(task -> !Tasks.isCurrent(task, service, ingressId))
              .filter(task -> wait != Wait.BEHIND_DETOUR || (task.isWanted() && !waitsHalfWay))
              .count();
      String progress = title + " runs " + moved + " of " + expected + " tasks on the network";
      boolean isStuck = behind == 0 && Tasks.areStuck(tasks);
      Gap gap = new Gap(progress + Tasks.trouble(tasks), Tasks.areHeldUpByNetwork(tasks), isStuck);
      gaps.addAll(Collections.nCopies((int) Math.max(expected - moved, behind), gap));
      if (resumesUpdates) {
        change()
            .holdOf(saved.id())
            .filter(hold -> !hold.isHome(service.spec(), tasks, saved.running()))
            .flatMap(unused -> snapshot.absentNodeFor(service))
            .map(node -> title + " waits for its volume on " + node.name())
            .ifPresent(words -> gaps.add(new Gap(words, false, false)));
      }
      if (service.spec().ports().size() != service.ports().size()) {
        gaps.add(new Gap(title + " has not been given its ports", false, false));
      }
    }
    return gaps;
  }

  void settle() {
    NetworkChange change = change();
    Map<String, SavedService> saved = savedById();
    RestartMethod restart = RestartMethod.of(change.strategy());
    ServiceRestore restore = new ServiceRestore(context, change.running(), change.holds());
    restore.bringHeldTasksHome();
    new ServiceUpdates(context).scaleUpAgain();
    restore.restoreSpecs((id, spec) -> restart.settle(spec, Objects.requireNonNull(saved.get(id))));
  }

  private NetworkChange change() {
    return context.change(NetworkChange.class);
  }
}
