package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import swarmwright.lab.TestJson;

/** A node's record on the managers. */
final class FakeNode {
  private static final long CONNECT_MILLIS = 400;
  private static final long DOWN_MILLIS = 15_000;

  private static final JsonNode RESOURCES =
      TestJson.parse(
          "{MemoryBytes: 100, NanoCPUs: 100, GenericResources: [{DiscreteResourceSpec: {Kind:"
              + " 'gpu', Value: 100}}]}");

  final FakeCluster cluster;
  final FakeDaemon daemon;
  final String id;
  final List<FakeTask> tasks = new ArrayList<>();

  /** How many of its tasks are meant to run. */
  int load;

  ObjectNode spec;
  String state = "ready";
  boolean inRaft;
  boolean removed;
  int version;
  long roleChangesAt;

  private Instant updatedAt;
  private long heardAt;
  private long connectsAt;
  private boolean hasSession;

  FakeNode(FakeCluster cluster, FakeDaemon daemon, String role, String availability) {
    this.cluster = cluster;
    this.daemon = daemon;
    id = cluster.world.nextId("node");
    spec = Trees.object().put("Role", role).put("Availability", availability);
    spec.putObject("Labels");
    inRaft = role.equals("manager");
    touch();
    reconnect();
  }

  /** Whether the daemon runs, and still as this node. */
  boolean isAlive() {
    return !removed && daemon.membership.isRunning() && daemon.nodeId().equals(id);
  }

  boolean isConnected() {
    return hasSession && isAlive();
  }

  boolean takesTasks() {
    return !removed && state.equals("ready") && availability().equals("active");
  }

  /** Whether the orchestrator moves its tasks away. */
  boolean isEvacuated() {
    return removed || state.equals("down") || availability().equals("drain");
  }

  String availability() {
    return spec.path("Availability").asText();
  }

  boolean shouldManage() {
    return spec.path("Role").asText().equals("manager");
  }

  String raftAddress() {
    return daemon.address() + ":2377";
  }

  void reconnect() {
    hasSession = false;
    heardAt = cluster.time.millis();
    connectsAt = heardAt + CONNECT_MILLIS;
  }

  void heartbeat() {
    long now = cluster.time.millis();
    if (isAlive()) {
      heardAt = now;
      if (!hasSession && now >= connectsAt) {
        connect();
      }
    } else if (now - heardAt >= DOWN_MILLIS && !state.equals("down")) {
      state = "down";
      touch();
    }
  }

  void connect() {
    hasSession = true;
    state = "ready";
    touch();
  }

  /** A node hears of each change to its record, and only then looks at the ingress network. */
  void touch() {
    version++;
    updatedAt = cluster.time.now();
    if (isConnected()) {
      cluster
          .overlays
          .ingress()
          .filter(cluster.overlays::isAllocated)
          .ifPresent(daemon.networks::setUpIngress);
    }
  }

  ObjectNode show() {
    ObjectNode shown = Trees.stored(id, version, updatedAt).set("Spec", spec);
    shown
        .putObject("Description")
        .put("Hostname", daemon.hostname())
        .putObject("Platform")
        .put("OS", "linux")
        .put("Architecture", "x86_64");
    shown.withObject("/Description").set("Resources", RESOURCES);
    ObjectNode status = shown.putObject("Status").put("State", state).put("Addr", daemon.address());
    if (state.equals("unknown")) {
      status.put("Message", "Node moved to \"unknown\" state due to leadership change in cluster");
    }
    if (inRaft) {
      // Any manager that answers at the address makes it look reachable, even a successor.
      shown
          .putObject("ManagerStatus")
          .put("Addr", raftAddress())
          .put("Reachability", daemon.isManager() ? "reachable" : "unreachable")
          .put("Leader", cluster.nodes.isLeader(this));
    }
    return shown;
  }
}
