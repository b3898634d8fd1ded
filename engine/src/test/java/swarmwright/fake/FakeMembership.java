package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.Stream;

/** One daemon's place in a swarm: init, join, leave and unlock. */
final class FakeMembership {
  /** Its record, which it keeps even if the managers have removed it. Null outside a swarm. */
  FakeNode node;

  private final FakeDaemon daemon;
  private boolean locked;

  FakeMembership(FakeDaemon daemon) {
    this.daemon = daemon;
  }

  boolean isRunning() {
    return node != null && daemon.isUp() && !locked;
  }

  void daemonStopped() {
    if (node != null) {
      node.cluster.nodes.noteQuorum();
    }
  }

  void daemonStarted() {
    if (node != null) {
      daemon.stateFile.load();
      locked = node.inRaft && node.cluster.autolock;
      node.reconnect();
    }
  }

  /** The swarm, if this daemon can answer for it now. */
  FakeCluster managed() {
    if (locked) {
      throw new Rejection(
          503, "Swarm is encrypted and needs to be unlocked before it can be used.");
    }
    if (!daemon.isManager()) {
      throw new Rejection(503, "This node is not a swarm manager.");
    }
    node.cluster.nodes.requireLeader();
    return node.cluster;
  }

  void init(JsonNode request) {
    requireOutside();
    FakeCluster cluster = new FakeCluster(daemon.world, request);
    daemon.world.clusters.add(cluster);
    node = cluster.nodes.admit(daemon, "manager", request.path("Availability").asText());
  }

  /** Only the first address is tried. */
  void join(JsonNode request) {
    requireOutside();
    String remote = request.at("/RemoteAddrs/0").asText().replaceFirst(":2377$", "");
    FakeCluster cluster =
        daemon.world.daemons.stream()
            .filter(other -> other.address().equals(remote) && other.isManager())
            .findFirst()
            .orElseThrow(
                () -> new Rejection(503, "rpc error: code = Unavailable desc = connection refused"))
            .membership
            .managed();
    String role =
        Stream.of("worker", "manager")
            .filter(each -> cluster.token(each).equals(request.path("JoinToken").asText()))
            .findFirst()
            .orElseThrow(
                () -> new Rejection(400, "A valid join token is necessary to join this cluster"));
    node = cluster.nodes.admit(daemon, role, request.path("Availability").asText());
    daemon.stateFile.reset();
  }

  /** Tells no manager. A ghost of an ingress network outlives it. */
  void leave(boolean force) {
    if (node == null) {
      throw new Rejection(503, "This node is not part of a swarm");
    }
    if (node.inRaft && !force) {
      throw new Rejection(
          503, "You are attempting to leave the swarm on a manager. Use `--force`.");
    }
    FakeCluster cluster = node.cluster;
    daemon.containers.leaveSwarm();
    cluster.overlays.ingress().ifPresent(daemon.networks::tearDown);
    node = null;
    locked = false;
    cluster.nodes.noteQuorum();
  }

  void unlock(JsonNode request) {
    if (!locked) {
      throw new Rejection(409, "swarm is not locked");
    }
    if (!request.path("UnlockKey").asText().equals(FakeSwarm.UNLOCK_KEY)) {
      throw new Rejection(400, "invalid key");
    }
    locked = false;
    node.reconnect();
  }

  private void requireOutside() {
    if (node != null) {
      throw new Rejection(503, "This node is already part of a swarm.");
    }
  }

  ObjectNode info() {
    ObjectNode info = Trees.object().put("ControlAvailable", daemon.isManager());
    if (!isRunning()) {
      return info.put("NodeID", "").put("LocalNodeState", locked ? "locked" : "inactive");
    }
    // A traffic check connects to this address, so it stays on the loopback interface.
    info.put("NodeID", node.id)
        .put("NodeAddr", daemon.advertised())
        .put("LocalNodeState", "active")
        .set(
            "RemoteManagers",
            Trees.array(
                node.cluster.nodes.raft().stream()
                    .map(
                        peer ->
                            Trees.object()
                                .put("NodeID", peer.id)
                                .put("Addr", peer.raftAddress()))));
    if (daemon.isManager() && node.cluster.nodes.hasLeader()) {
      info.putObject("Cluster").put("ID", node.cluster.id);
    } else if (daemon.isManager()) {
      info.put("Error", FakeNodes.NO_LEADER);
    }
    return info;
  }
}
