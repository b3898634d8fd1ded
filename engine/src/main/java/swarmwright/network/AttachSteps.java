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

  void attach() {
    Map<String, String> ids = new HashMap<>();
    for (Replacement one : change().networks()) {
      ids.put(one.network().name(), context.observer().require(one.network()).id());
    }
    HeldStart held = HeldStart.of(context);
    held.recover();
    // A service that has yet to leave a temporary overlay restarts once more anyway.
    Set<String> first = new HashSet<>(held.startingInOneRound());
    change().detour().ifPresent(detour -> first.removeIf(detour::hasOnTransit));
    if (!first.isEmpty()) {
      Map<String, UnaryOperator<ServiceSpec>> edits = new HashMap<>();
      context
          .waiter()
          .tryUntil(
              "the held services to have their ports",
              () ->
                  advance(
                      first::contains,
                      ids,
                      (service, edit) -> {
                        edits.put(service.id(), edit);
                        return Optional.empty();
                      }));
      held.restart(edits);
    }
    Optional<TaskSnapshot> snapshot =
        change()
            .redirect()
            .map(
                unused ->
                    context.waiter().read("the tasks", () -> TaskSnapshot.take(context.manager())));
    Map<String, SavedService> saved = savedById();
    context
        .waiter()
        .until(
            "the services to be attached",
            () ->
                advance(
                    id -> true,
                    ids,
                    (service, edit) -> {
                      ServiceSpec spec = edit.apply(service.spec());
                      int running =
                          snapshot.map(now -> Tasks.running(now.onReadyNodes(service))).orElse(0);
                      return new ServiceUpdates(context)
                          .update(
                              service,
                              FirstTask.goesAhead(
                                      change(),
                                      Objects.requireNonNull(saved.get(service.id())),
                                      running)
                                  ? FirstTask.hold(spec)
                                  : spec);
                    }));
  }

  /** Takes the edit that attaches a service, and returns what went wrong. */
  private interface Attach {
    Optional<String> apply(Service service, UnaryOperator<ServiceSpec> edit);
  }

  private List<String> advance(
      Predicate<String> serviceIds, Map<String, String> ids, Attach attach) {
    ServiceUpdates updates = new ServiceUpdates(context);
    List<Service> all = updates.all();
    Map<String, Set<String>> holders = new HashMap<>();
    all.forEach(
        service ->
            portsOf(service)
                .forEach(
                    port ->
                        holders
                            .computeIfAbsent(port.toString(), unused -> new HashSet<>())
                            .add(service.id())));
    List<String> outstanding = new ArrayList<>();
    updates
        .saved(all.stream().filter(service -> serviceIds.test(service.id())).toList())
        .forEach(
            (saved, service) -> {
              List<Port> taken =
                  saved.published().stream()
                      .filter(
                          port ->
                              holders.getOrDefault(port.toString(), Set.of()).stream()
                                  .anyMatch(other -> !other.equals(service.id())))
                      .toList();
              advance(saved, service, ids, taken, attach).ifPresent(outstanding::add);
            });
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
    ServiceAttachments binding = new ServiceAttachments(saved);
    List<Port> fixable = binding.fixablePorts(taken);
    if (!service.ports().containsAll(fixable)) {
      Optional<String> waiting =
          Optional.of(
              "service "
                  + service.name()
                  + " does not have "
                  + Words.named("port", fixable)
                  + " yet");
      return mark == ServiceMark.PINNED
          ? waiting
          : updates.update(service, binding.fixPorts(service.spec(), taken)).or(() -> waiting);
    }
    RestartMethod restart = RestartMethod.of(change().strategy());
    return attach.apply(service, spec -> restart.enter(binding.attach(spec, ids, taken), saved));
  }

  /**
   * A service that cannot start is no reason to interrupt the others again, unless the network is
   * why.
   */
  void awaitTasks() {
    String ingressId = ingressId();
    List<Gap> gaps = new ArrayList<>();
    context
        .waiter()
        .unless(() -> !gaps.isEmpty() && gaps.stream().allMatch(Gap::isStuck))
        .tryUntil(
            "the tasks to run",
            () -> {
              gaps.clear();
              gaps.addAll(gaps(ingressId, true));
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

  /** If it {@code heals}, updates that are held, or have paused for nothing, go on. */
  List<Gap> gaps(String ingressId, boolean heals) {
    ServiceUpdates updates = new ServiceUpdates(context);
    List<Service> services = updates.all();
    TaskSnapshot snapshot = TaskSnapshot.take(context.manager());

    List<Gap> gaps = new ArrayList<>();
    updates
        .saved(services)
        .forEach(
            (saved, service) -> {
              List<Task> tasks = snapshot.of(service);
              int expected = snapshot.expected(service, saved);
              if (heals && FirstTask.isHeld(service.spec())) {
                updates.update(service, FirstTask.release(service.spec(), saved));
              } else if (heals) {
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
                      .count();
              gaps.addAll(
                  Collections.nCopies(
                      (int) Math.max(expected - moved, behind),
                      new Gap(
                          "service "
                              + service.name()
                              + " runs "
                              + moved
                              + " of "
                              + expected
                              + " tasks on the network"
                              + Tasks.trouble(tasks),
                          Tasks.areHeldUpByNetwork(tasks),
                          behind == 0 && Tasks.areStuck(tasks))));
              if (heals) {
                change()
                    .holdOf(saved.id())
                    .filter(hold -> !hold.isHome(service.spec(), tasks, saved.running()))
                    .flatMap(unused -> snapshot.absentNodeFor(service))
                    .map(
                        node ->
                            "service " + service.name() + " waits for its volume on " + node.name())
                    .ifPresent(words -> gaps.add(new Gap(words, false, false)));
              }
              if (service.spec().ports().size() != service.ports().size()) {
                gaps.add(
                    new Gap(
                        "service " + service.name() + " has not been given its ports",
                        false,
                        false));
              }
            });
    return gaps;
  }

  void settle() {
    NetworkChange change = change();
    Map<String, SavedService> saved = savedById();
    new ServiceRestore(context, change.running(), change.holds())
        .settle(
            (id, spec) ->
                RestartMethod.of(change.strategy())
                    .settle(spec, Objects.requireNonNull(saved.get(id))));
  }

  private NetworkChange change() {
    return context.change(NetworkChange.class);
  }
}
