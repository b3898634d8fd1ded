package swarmwright.fake;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The swarm's tasks, and the scheduler that finds each a node. */
final class FakeTasks {
  private static final int HISTORY = 5;

  private final FakeCluster cluster;
  private final Map<FakeService, List<FakeTask>> byService = new LinkedHashMap<>();

  FakeTasks(FakeCluster cluster) {
    this.cluster = cluster;
  }

  List<FakeTask> of(FakeService service) {
    return byService.computeIfAbsent(service, unused -> new ArrayList<>());
  }

  private Stream<FakeTask> all() {
    return byService.values().stream().flatMap(List::stream);
  }

  void tick() {
    byService.values().forEach(tasks -> tasks.forEach(this::advance));
    cluster.services.all().stream().filter(each -> !isAtRest(each)).forEach(this::orchestrate);
    byService.values().forEach(FakeTasks::reap);
  }

  /** Whether the orchestrator has nothing to do for it, which is so for most of a large swarm. */
  private boolean isAtRest(FakeService service) {
    int running = 0;
    for (FakeTask task : of(service)) {
      if (task.isRunning() && task.node.takesTasks() && !task.isOutdated()) {
        running++;
      } else if (task.isWanted() || task.keepsSlot) {
        return false;
      }
    }
    return !service.isGlobal()
        && !service.updateState.equals("updating")
        && running == service.replicas();
  }

  void orchestrate(FakeService service) {
    new FakeOrchestrator(cluster, service, of(service)).reconcile();
    of(service).stream().filter(task -> task.state.equals("new")).forEach(this::advance);
  }

  private void advance(FakeTask task) {
    if (task.hasEnded()) {
      return;
    }
    if (!task.state.equals("new") && !task.state.equals("pending")) {
      if (task.node.isConnected()) {
        task.advance();
      }
    } else if (!task.isWanted()) {
      task.enter("shutdown", "");
    } else if (!task.forgotten
        && task.addresses.keySet().stream().allMatch(cluster.overlays::isAllocated)) {
      schedule(task);
    }
  }

  /** Prefers the node with the fewest tasks of the service, and then the fewest in all. */
  private void schedule(FakeTask task) {
    List<FakeTask> siblings = of(task.service);
    List<FakeNode> allowed =
        (task.node == null ? cluster.nodes.all.stream() : Stream.of(task.node))
            .filter(node -> fits(task, node, siblings))
            .toList();
    Optional<FakeNode> best =
        allowed.stream()
            .filter(node -> hasRoom(task, node))
            .min(
                Comparator.comparingLong((FakeNode node) -> wantedOn(node, siblings.stream()))
                    .thenComparingLong(node -> node.load));
    if (best.isPresent()) {
      task.assignTo(best.get());
      task.enter("ready", "");
      return;
    }
    if (task.state.equals("new")) {
      task.enter(
          "pending",
          allowed.isEmpty()
              ? "no suitable node (scheduling constraints not satisfied)"
              : "no suitable node (insufficient resources)");
    }
    task.forgotten =
        task.node == null && task.template.version() != task.service.template.version();
  }

  private static boolean fits(FakeTask task, FakeNode node, List<FakeTask> siblings) {
    int limit = task.template.placement().path("MaxReplicas").asInt(Integer.MAX_VALUE);
    List<FakeTask> there =
        siblings.stream()
            .filter(other -> other != task && other.node == node && !other.hasEnded())
            .toList();
    return node.takesTasks()
        && task.template.allows(node)
        && task.template.placement().path("Platforms").findValuesAsText("OS").stream()
            .allMatch("linux"::equals)
        && wantedOn(node, there.stream()) < limit;
  }

  private boolean hasRoom(FakeTask task, FakeNode node) {
    Map<String, Long> taken = task.template.claims();
    if (!taken.isEmpty()) {
      node.tasks.stream()
          .filter(other -> other != task && !other.hasEnded())
          .filter(other -> !other.state.equals("new") && !other.state.equals("pending"))
          .forEach(
              other ->
                  other
                      .template
                      .claims()
                      .forEach(
                          (kind, share) ->
                              taken.computeIfPresent(kind, (unused, sum) -> sum + share)));
    }
    return taken.values().stream().allMatch(share -> share <= 100);
  }

  private static long wantedOn(FakeNode node, Stream<FakeTask> tasks) {
    return tasks.filter(task -> task.node == node && task.isWanted()).count();
  }

  private static void reap(List<FakeTask> tasks) {
    for (FakeTask task : List.copyOf(tasks)) {
      if ((task.hasEnded() && task.desired.equals("remove"))
          || (task.node != null && task.node.removed && !task.isWanted())) {
        delete(task, tasks);
      }
    }
    long slots = tasks.stream().filter(FakeTask::isWanted).count();
    if (tasks.size() > HISTORY * Math.max(1, slots)) {
      tasks.stream()
          .filter(task -> task.hasEnded() && !task.isWanted() && !task.keepsSlot)
          .findFirst()
          .ifPresent(task -> delete(task, tasks));
    }
  }

  private static void delete(FakeTask task, List<FakeTask> tasks) {
    tasks.remove(task);
    if (task.node != null) {
      task.node.tasks.remove(task);
    }
  }

  /** After a node's update, a task is rejected if its service's constraints exclude the node. */
  void enforceConstraints(FakeNode node) {
    node.tasks.stream()
        .filter(task -> task.isRunning() && node.takesTasks())
        .filter(task -> !task.service.template.allows(node))
        .forEach(task -> task.enter("rejected", "assigned node no longer meets constraints"));
  }

  void removeAll(FakeService service) {
    of(service).forEach(task -> task.retire("remove"));
  }

  /** Drops the records of the tasks that were scaled away, though their containers live on. */
  void forgetStopping(FakeService service) {
    of(service).stream()
        .filter(task -> task.desired.equals("remove"))
        .forEach(task -> task.listed = false);
  }

  /** The ID of a task that keeps an overlay from being removed. */
  Optional<String> holderOf(FakeNetwork network) {
    return Stream.concat(
            all().filter(task -> task.isWanted() && !task.hasEnded()).map(FakeTask::show),
            attachments())
        .filter(
            task -> task.path("NetworksAttachments").findValuesAsText("ID").contains(network.id))
        .map(task -> task.path("ID").asText())
        .findFirst();
  }

  Stream<ObjectNode> list() {
    return show(all());
  }

  Stream<ObjectNode> listOf(FakeService service) {
    return show(of(service).stream());
  }

  Stream<ObjectNode> listOn(FakeNode node) {
    return show(node.tasks.stream());
  }

  private static Stream<ObjectNode> show(Stream<FakeTask> tasks) {
    return tasks.filter(task -> task.listed).map(FakeTask::show);
  }

  /** One task for each overlay of each running standalone container. */
  Stream<ObjectNode> attachments() {
    List<ObjectNode> found = new ArrayList<>();
    for (FakeDaemon daemon : cluster.nodes.connected().toList()) {
      for (FakeContainer container : daemon.containers.all) {
        if (container.running && !container.isTask()) {
          daemon
              .containers
              .overlaysOf(container)
              .forEach(network -> found.add(attachment(daemon, container, network)));
        }
      }
    }
    return found.stream();
  }

  private ObjectNode attachment(FakeDaemon daemon, FakeContainer container, FakeNetwork network) {
    ObjectNode task =
        Trees.stored(network.id + container.id.substring(0, 12), 1, cluster.time.now())
            .put("NodeID", daemon.nodeId())
            .put("DesiredState", "running");
    task.putObject("Status").put("State", "running");
    task.withObject("/Spec/NetworkAttachmentSpec").put("ContainerID", container.id);
    FakeTask.attach(
        task,
        network,
        network.withPrefix(container.networks.get(network.name).path("IPAddress").asText()));
    return task;
  }
}
