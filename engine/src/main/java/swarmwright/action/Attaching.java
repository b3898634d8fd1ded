package swarmwright.action;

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
import swarmwright.cluster.Tasks;
import swarmwright.docker.Port;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.Replacement;
import swarmwright.plan.SavedService;
import swarmwright.planner.Binding;
import swarmwright.planner.FirstTask;
import swarmwright.planner.Handover;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;

/** Puts the services on the new network, and then gives them their own settings back. */
record Attaching(Site site) {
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
    for (Replacement one : site.networkChange().networks()) {
      ids.put(one.network().name(), new Swapping(site).present(one.network()).id());
    }
    HeldStart held = HeldStart.of(site);
    held.recover();
    // A service that has yet to leave a temporary overlay restarts once more anyway.
    Set<String> first = new HashSet<>(held.startingInOneRound());
    site.networkChange().detour().ifPresent(detour -> first.removeIf(detour::hasOnTransit));
    if (!first.isEmpty()) {
      Map<String, UnaryOperator<ServiceSpec>> edits = new HashMap<>();
      site.waiter()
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
    Optional<Census> census =
        site.networkChange()
            .steering()
            .map(unused -> site.waiter().read("the tasks", () -> Census.take(site.manager())));
    Map<String, SavedService> saved = savedById();
    site.waiter()
        .until(
            "the services to be attached",
            () ->
                advance(
                    id -> true,
                    ids,
                    (service, edit) -> {
                      ServiceSpec spec = edit.apply(service.spec());
                      int running =
                          census.map(now -> Tasks.running(now.onReadyNodes(service))).orElse(0);
                      return new ServiceUpdates(site)
                          .update(
                              service,
                              FirstTask.goesAhead(
                                      site.networkChange(),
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
    ServiceUpdates updates = new ServiceUpdates(site);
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
    return site.networkChange().services().stream()
        .collect(Collectors.toMap(SavedService::id, each -> each));
  }

  private Optional<String> advance(
      SavedService saved,
      Service service,
      Map<String, String> ids,
      List<Port> taken,
      Attach attach) {
    String mark = Binding.markOf(service);
    if (mark.isEmpty() && Binding.isOff(service.previousLabels())) {
      site.warn(redeployed(service));
    }
    if (mark.isEmpty() || mark.equals(Binding.ATTACHED)) {
      return Optional.empty();
    }
    ServiceUpdates updates = new ServiceUpdates(site);
    Binding binding = new Binding(saved);
    List<Port> pins = binding.pins(taken);
    if (!service.ports().containsAll(pins)) {
      Optional<String> waiting =
          Optional.of(
              "service " + service.name() + " does not have " + Words.named("port", pins) + " yet");
      return mark.equals(Binding.PINNED)
          ? waiting
          : updates.update(service, binding.pin(service.spec(), taken)).or(() -> waiting);
    }
    Handover handover = Handover.of(site.networkChange().strategy());
    return attach.apply(service, spec -> handover.enter(binding.attach(spec, ids, taken), saved));
  }

  /** A task that cannot start is left to {@link #awaitTasks}, which says whose fault that is. */
  void awaitFirstTasks() {
    String ingressId = ingressId();
    ServiceUpdates updates = new ServiceUpdates(site);
    site.waiter()
        .tryUntil(
            "a task of each service to be back",
            () -> {
              List<Service> held =
                  updates.saved(updates.all()).values().stream()
                      .filter(service -> FirstTask.isHeld(service.spec()))
                      .toList();
              Census census = Census.take(site.manager());
              List<String> outstanding = new ArrayList<>();
              for (Service service : held) {
                List<Task> tasks = census.of(service);
                boolean isBack =
                    tasks.stream()
                        .anyMatch(
                            task -> task.isRunning() && Tasks.isCurrent(task, service, ingressId));
                boolean hasFailed =
                    service.updateState().equals("paused")
                        || (service.updateState().equals("updating") && Tasks.areStuck(tasks));
                if (!isBack && !hasFailed) {
                  outstanding.add("service " + service.name() + " has none" + Tasks.trouble(tasks));
                }
              }
              return outstanding;
            });
  }

  /**
   * A service that cannot start is no reason to interrupt the others again, unless the network is
   * why.
   */
  void awaitTasks() {
    String ingressId = ingressId();
    List<Gap> gaps = new ArrayList<>();
    site.waiter()
        .unless(() -> !gaps.isEmpty() && gaps.stream().allMatch(Gap::isStuck))
        .tryUntil(
            "the tasks to run",
            () -> {
              gaps.clear();
              gaps.addAll(gaps(ingressId, true));
              return gaps.stream().map(Gap::words).toList();
            });
    if (!site.isUndoing() && gaps.stream().anyMatch(Gap::isNetworksFault)) {
      throw new Failure(
          TIMEOUT,
          "Tasks do not start on the new network: "
              + gaps.stream().map(Gap::words).distinct().collect(Collectors.joining("; ")));
    }
  }

  /** Empty unless the ingress network is among the change's. */
  String ingressId() {
    NetworkChange change = site.networkChange();
    return change.hasIngress() ? new Swapping(site).present(change.first().network()).id() : "";
  }

  /** If it {@code heals}, updates that are held, or have paused for nothing, go on. */
  List<Gap> gaps(String ingressId, boolean heals) {
    ServiceUpdates updates = new ServiceUpdates(site);
    List<Service> services = updates.all();
    Census census = Census.take(site.manager());

    List<Gap> gaps = new ArrayList<>();
    updates
        .saved(services)
        .forEach(
            (saved, service) -> {
              List<Task> tasks = census.of(service);
              int expected = census.expected(service, saved);
              if (heals && FirstTask.isHeld(service.spec())) {
                updates.update(service, FirstTask.release(service.spec(), saved));
              } else if (heals) {
                updates.moveOn(saved, service, tasks, expected);
                updates.noteIfDown(saved, tasks);
              }
              List<Task> running =
                  census.onReadyNodes(service).stream()
                      .filter(task -> task.state().equals("running"))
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
                site.networkChange()
                    .pinOf(saved.id())
                    .filter(pin -> !pin.isHome(service.spec(), tasks, saved.running()))
                    .flatMap(unused -> census.absentNodeFor(service))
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
    NetworkChange change = site.networkChange();
    Map<String, SavedService> saved = savedById();
    new Settling(site, change.running(), change.pins())
        .settle(
            (id, spec) ->
                Handover.of(change.strategy()).settle(spec, Objects.requireNonNull(saved.get(id))));
  }
}
