package swarmwright.fake;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The swarm's node records, and the raft group that its managers form. */
final class FakeNodes {
  static final String NO_LEADER =
      "rpc error: code = Unknown desc = The swarm does not have a leader. It's possible that too"
          + " few managers are online.";
  private static final long ROLE_CHANGE_MILLIS = 500;
  private static final long ELECTION_MILLIS = 3000;

  final List<FakeNode> all = new ArrayList<>();
  boolean everLostQuorum;
  long leaderlessUntil;
  private final FakeCluster cluster;
  private FakeNode leader;

  FakeNodes(FakeCluster cluster) {
    this.cluster = cluster;
  }

  FakeNode admit(FakeDaemon daemon, String role, String availability) {
    FakeNode node =
        new FakeNode(cluster, daemon, role, availability.isEmpty() ? "active" : availability);
    if (all.isEmpty()) {
      leader = node;
    }
    all.add(node);
    return node;
  }

  FakeNode get(String id) {
    return all.stream()
        .filter(node -> node.id.equals(id))
        .findFirst()
        .orElseThrow(() -> Rejection.notFound("node", id));
  }

  List<FakeNode> raft() {
    return all.stream().filter(node -> node.inRaft).toList();
  }

  Stream<FakeDaemon> connected() {
    return all.stream().filter(FakeNode::isAlive).map(node -> node.daemon);
  }

  boolean isLeader(FakeNode node) {
    return node == leader;
  }

  boolean hasLeader() {
    return leader != null && cluster.time.millis() >= leaderlessUntil;
  }

  void requireLeader() {
    if (!hasLeader()) {
      throw new Rejection(500, NO_LEADER);
    }
  }

  private static boolean hasQuorum(List<FakeNode> group) {
    return group.stream().filter(FakeNode::isAlive).count() > group.size() / 2;
  }

  /** The outage of a sole manager is not counted: nothing could have avoided it. */
  void noteQuorum() {
    List<FakeNode> raft = raft();
    everLostQuorum |= raft.size() > 1 && !hasQuorum(raft);
    if (leader != null && !(hasQuorum(raft) && leader.isAlive())) {
      leader = null;
      leaderlessUntil = cluster.time.millis() + (raft.size() > 1 ? ELECTION_MILLIS : 0);
    }
  }

  void tick() {
    if (leader == null && cluster.time.millis() >= leaderlessUntil && hasQuorum(raft())) {
      elect();
    }
    if (!hasLeader()) {
      return;
    }
    for (FakeNode node : all) {
      node.heartbeat();
      if (node.inRaft != node.shouldManage()
          && cluster.time.millis() >= node.roleChangesAt
          && (node.inRaft || node.isAlive())) {
        node.inRaft = node.shouldManage();
        node.touch();
      }
    }
    noteQuorum();
    if (leader != null && !leader.inRaft) {
      elect();
    }
  }

  /** A new leader marks every node unknown until it hears from it. */
  private void elect() {
    leader = raft().stream().filter(FakeNode::isAlive).findFirst().orElseThrow();
    for (FakeNode node : all) {
      if (!node.state.equals("down")) {
        node.state = "unknown";
        node.reconnect();
        node.touch();
      }
    }
  }

  void update(Call call) {
    FakeNode node = get(call.id());
    call.requireVersion(node.version);
    if (node.shouldManage() && call.body().path("Role").asText().equals("worker")) {
      if (all.stream().filter(FakeNode::shouldManage).count() == 1) {
        throw new Rejection(400, "attempting to demote the last manager of the swarm");
      }
      if (!hasQuorum(raft().stream().filter(other -> other != node).toList())) {
        throw new Rejection(
            400, "can't remove member from the raft: this would result in a loss of quorum");
      }
    }
    if (!node.spec.path("Role").equals(call.body().path("Role"))) {
      node.roleChangesAt = cluster.time.millis() + ROLE_CHANGE_MILLIS;
    }
    node.spec = Trees.copy(call.body());
    node.spec.withObjectProperty("Labels");
    if (node.spec.path("Name").asText().isEmpty()) {
      node.spec.remove("Name");
    }
    node.touch();
    cluster.tasks.enforceConstraints(node);
  }

  void remove(String id, boolean force) {
    FakeNode node = get(id);
    if (node.inRaft && node.shouldManage()) {
      throw new Rejection(
          400, "node " + id + " is a cluster manager. It must be demoted before removal");
    }
    if (!force && node.state.equals("ready")) {
      throw new Rejection(400, "node " + id + " is not down and can't be removed");
    }
    node.removed = true;
    node.inRaft = false;
    all.remove(node);
  }
}
