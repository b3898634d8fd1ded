package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One task: it takes a moment to start, and its grace period or else two seconds to stop. */
final class FakeTask {
  private static final long STOP_NANOS = 2_000_000_000L;
  private static final Set<String> ENDED = Set.of("complete", "shutdown", "failed", "rejected");

  final String id;
  final FakeService service;
  final FakeTemplate template;

  /** 0 in a global service, whose tasks are made for one node each. */
  final int slot;

  final Map<FakeNetwork, String> addresses = new LinkedHashMap<>();

  /** Its service's ports when it was made. */
  final JsonNode published;

  /**
   * And its addresses, at which the task stays in reach after an update has taken them away. A
   * node's balancer keeps the address of a service's first task on a network for as long as any
   * task is there, and so a task takes on that of its running siblings.
   */
  JsonNode virtualIps;

  FakeNode node;
  String state = "new";
  String desired = "running";
  String error = "";

  /** It does not start before this one has ended. */
  FakeTask predecessor;

  long dueAt;

  /** It has ended for good, and no other takes its slot until the service is updated. */
  boolean keepsSlot;

  boolean listed = true;

  /** The scheduler found it no node after an update of its service, and does not try again. */
  boolean forgotten;

  private final FakeTime time;
  private FakeContainer container;
  private Instant updatedAt;

  FakeTask(FakeCluster cluster, FakeService service, int slot, FakeNode node) {
    this.service = service;
    this.slot = slot;
    if (node != null) {
      assignTo(node);
    }
    id = cluster.world.nextId("task");
    template = service.template;
    published = service.endpoint.path("Ports");
    virtualIps = service.endpoint.path("VirtualIPs");
    time = cluster.time;
    updatedAt = time.now();
    for (String networkId : service.networks) {
      FakeNetwork network = cluster.overlays.find(networkId).orElseThrow();
      addresses.put(network, network.nextAddress());
    }
  }

  void assignTo(FakeNode chosen) {
    if (node == null) {
      node = chosen;
      node.tasks.add(this);
      node.load++;
    }
  }

  boolean isWanted() {
    return desired.equals("running");
  }

  boolean hasEnded() {
    return ENDED.contains(state);
  }

  boolean isRunning() {
    return isWanted() && state.equals("running");
  }

  boolean isOutdated() {
    return service.template.outdates(template, node);
  }

  /** {@code goal} is "shutdown", or "remove" if its record is to go too. */
  void retire(String goal) {
    if (isWanted()) {
      dueAt =
          time.millis()
              + template.spec().at("/ContainerSpec/StopGracePeriod").asLong(STOP_NANOS) / 1_000_000;
      if (node != null) {
        node.load--;
      }
    }
    desired = goal;
    keepsSlot = false;
  }

  void enter(String next, String why) {
    state = next;
    error = why;
    updatedAt = time.now();
    if (hasEnded() && container != null) {
      node.daemon.containers.stop(container);
    }
  }

  /** What the agent of its node does with it. */
  void advance() {
    boolean due = time.millis() >= dueAt;
    if (container != null && !container.running) {
      enter(isWanted() ? "failed" : "shutdown", isWanted() ? "task: non-zero exit (137)" : "");
    } else if (!isWanted()) {
      if (due || container == null) {
        enter("shutdown", "");
      }
    } else if (state.equals("ready") && due && !waitsForPredecessor()) {
      dueAt = time.millis() + service.workload.startTime.toMillis();
      enter("starting", "");
    } else if (state.equals("starting") && due && !service.workload.hangs) {
      start();
    } else if (state.equals("running") && (service.workload.exits || service.isJob())) {
      enter("complete", "");
    }
  }

  private boolean waitsForPredecessor() {
    return predecessor != null
        && !predecessor.hasEnded()
        && predecessor.node != null
        && predecessor.node.isAlive();
  }

  private void start() {
    Optional<FakeNetwork> held = node.daemon.networks.ingress();
    String failure = service.workload.error();
    boolean isWitness = template.spec().at("/ContainerSpec/Image").asText().startsWith("sha256:0");
    // A ghost of the same name passes for the network until a container is started on it.
    if (!isWitness
        && held.isPresent()
        && addresses.keySet().stream().anyMatch(own -> own.is("Ingress") && own != held.get())) {
      enter("rejected", "invalid endpoint settings");
    } else if (isWitness) {
      addresses.keySet().forEach(node.daemon.networks::hold);
      enter(
          "rejected",
          node.daemon.networks.ingress().isPresent()
              ? "No such image: sha256:0"
              : "failed to add interface to sandbox");
    } else if (!failure.isEmpty()) {
      enter("failed", failure);
    } else {
      container = node.daemon.containers.run(this);
      service.workload.starts.add(node.daemon.number);
      virtualIps = Trees.array(virtualIps.valueStream().map(this::inBalancer));
      enter("running", "");
    }
  }

  private JsonNode inBalancer(JsonNode own) {
    return node.daemon.world.cluster().tasks.of(service).stream()
        .filter(task -> task.state.equals("running"))
        .flatMap(task -> task.virtualIps.valueStream())
        .filter(older -> older.path("NetworkID").equals(own.path("NetworkID")))
        .findFirst()
        .orElse(own);
  }

  ObjectNode show() {
    ObjectNode shown =
        Trees.stored(id, 1, updatedAt).put("ServiceID", service.id).put("DesiredState", desired);
    shown.set("Spec", template.spec());
    if (slot > 0) {
      shown.put("Slot", slot);
    }
    if (node != null) {
      shown.put("NodeID", node.id);
    }
    ObjectNode status = shown.putObject("Status").put("State", state).put("Err", error);
    if (container != null) {
      status.putObject("ContainerStatus").put("ContainerID", container.id);
    }
    addresses.forEach((network, address) -> attach(shown, network, address));
    template.spec().path("Networks").findValuesAsText("Target").stream()
        .filter(FakeServices.NODE_LOCAL::contains)
        .forEach(
            name ->
                shown
                    .withArrayProperty("NetworksAttachments")
                    .addObject()
                    .putObject("Network")
                    .put("ID", name));
    return shown;
  }

  static void attach(ObjectNode task, FakeNetwork network, String address) {
    ObjectNode attachment = task.withArrayProperty("NetworksAttachments").addObject();
    attachment.putObject("Network").put("ID", network.id);
    attachment.putArray("Addresses").add(address);
  }
}
