package swarmwright.replace;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.docker.Node;
import swarmwright.docker.Port;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.node.Placement;
import swarmwright.plan.PlanCode;
import swarmwright.plan.Words;
import swarmwright.protocol.Failure;

/** Puts the services on the new network, and then gives them their own settings back. */
final class Restore {
  /** What a task's error says when the network, and not the service, is to blame. */
  private static final Pattern NETWORK_FAULT =
      Pattern.compile(
          "(?i)network sandbox|subnet sandbox|endpoint settings|pool overlaps|vxlan|available ip|in"
              + " state new");

  private Restore() {}

  static void attach(Job job) {
    String networkId = job.networkId();
    job.run
        .waiter()
        .until(
            "the services to be attached",
            () -> {
              List<Service> all = job.manager.services().list();
              List<String> outstanding = new ArrayList<>();
              job.services(all)
                  .forEach(
                      (saved, service) ->
                          advance(job, saved, service, networkId, all).ifPresent(outstanding::add));
              return outstanding;
            });
  }

  private static Optional<String> advance(
      Job job, SavedService saved, Service service, String networkId, List<Service> all) {
    String mark = Binding.markOf(service);
    if (mark.isEmpty() || mark.equals(Binding.ATTACHED)) {
      return Optional.empty();
    }
    Binding binding = new Binding(saved);
    List<Port> taken =
        all.stream()
            .filter(other -> !other.id().equals(service.id()))
            .flatMap(Restore::portsOf)
            .toList();
    List<Port> pins = binding.pins(taken);
    if (!service.ports().containsAll(pins)) {
      String waiting =
          "service " + service.name() + " does not have " + Words.named("port", pins) + " yet";
      return mark.equals(Binding.PINNED)
          ? Optional.of(waiting)
          : job.update(service, binding.pin(service.spec(), taken)).or(() -> Optional.of(waiting));
    }
    return job.update(
        service, job.handover().enter(binding.attach(service.spec(), networkId, taken), saved));
  }

  static Stream<Port> portsOf(Service service) {
    return Stream.concat(service.ports().stream(), service.spec().ports().stream());
  }

  /**
   * A service that cannot start is no reason to interrupt the others again, unless the network is
   * why.
   */
  static void awaitRunning(Job job) {
    String networkId = job.networkId();
    List<String> outstanding =
        job.run.waiter().tryUntil("the tasks to run", () -> notRunning(job, networkId));
    if (!job.isUndoing() && outstanding.stream().anyMatch(NETWORK_FAULT.asPredicate())) {
      throw new Failure(
          PlanCode.TIMEOUT,
          "Tasks do not start on the new network: "
              + String.join("; ", new LinkedHashSet<>(outstanding)));
    }
  }

  /** One entry for each task that is missing, so that a long rolling update counts as progress. */
  static List<String> notRunning(Job job, String networkId) {
    List<Service> services = job.manager.services().list();
    Map<String, List<Task>> byService =
        job.manager.services().tasks().stream().collect(Collectors.groupingBy(Task::serviceId));
    List<Node> nodes = job.manager.nodes().listSettled();
    Set<String> up = nodes.stream().filter(Node::isReady).map(Node::id).collect(Collectors.toSet());
    String ingressId = job.subject().isIngress() ? networkId : "";
    List<String> outstanding = new ArrayList<>();
    job.services(services)
        .forEach(
            (saved, service) -> {
              List<Task> tasks = byService.getOrDefault(service.id(), List.of());
              int expected = Placement.expectedTasks(service.spec(), saved.running(), nodes);
              job.resumeIfHealed(service, tasks, expected);
              List<Task> running =
                  tasks.stream()
                      .filter(task -> task.state().equals("running") && up.contains(task.nodeId()))
                      .toList();
              long moved =
                  running.stream()
                      .filter(task -> task.isWanted() && Tasks.isCurrent(task, service, ingressId))
                      .count();
              long behind =
                  running.stream()
                      .filter(task -> !Tasks.isCurrent(task, service, ingressId))
                      .count();
              String state =
                  "service "
                      + service.name()
                      + " runs "
                      + moved
                      + " of "
                      + expected
                      + " tasks on the network"
                      + Tasks.trouble(tasks);
              outstanding.addAll(
                  Collections.nCopies((int) Math.max(expected - moved, behind), state));
              if (service.spec().ports().size() != service.ports().size()) {
                outstanding.add("the ports of service " + service.name() + " are not allocated");
              }
            });
    return outstanding;
  }

  /**
   * The second update is identical, so that {@code docker service rollback} finds nothing of ours.
   */
  static void settle(Job job) {
    job.run
        .waiter()
        .until(
            "the services' own settings to be back",
            () -> {
              List<String> outstanding = new ArrayList<>();
              job.services(job.manager.services().list())
                  .forEach(
                      (saved, service) -> {
                        boolean marked = !Binding.markOf(service).isEmpty();
                        if (marked || service.previousLabels().containsKey(Binding.MARK)) {
                          ServiceSpec own =
                              job.handover()
                                  .settle(service.spec(), saved)
                                  .withoutLabel(Binding.MARK);
                          outstanding.add(
                              job.update(service, own)
                                  .orElse("service " + service.name() + " has yet to be checked"));
                        }
                      });
              return outstanding;
            });
  }

  /** Names the services that somebody else has deployed anew since they were detached. */
  static void noteRedeployed(Job job) {
    job
        .services(job.run.waiter().read("the services", () -> job.manager.services().list()))
        .values()
        .stream()
        .filter(
            service -> Binding.markOf(service).isEmpty() && Binding.isOff(service.previousLabels()))
        .forEach(
            service ->
                job.run
                    .result()
                    .warn(
                        "Service "
                            + service.name()
                            + " was redeployed during the run. Its new spec is kept."));
  }
}
