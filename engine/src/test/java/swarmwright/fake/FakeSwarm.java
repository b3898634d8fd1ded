package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Docker daemons and their swarm in memory, with as much of the Engine API as the modules use.
 * {@code FakeSwarmIT} holds its behaviour to a real one's.
 *
 * <p>Nodes are numbered from 1, managers first; node 1 leads. Node 2 has the hostname "n2" and,
 * until it joins again, the ID "node2". The first ingress network is "net1", on 10.0.0.0/24, and
 * each member's bridge is on 172.18.0.0/16. Things happen only as the fake's clock moves.
 */
public final class FakeSwarm {
  public static final String UNLOCK_KEY = "SWMKEY-1-open-sesame";

  /** The status of a reply that a daemon which is down did not give. */
  public static final int NO_ANSWER = 0;

  private static final Duration ROUND_TRIP = Duration.ofMillis(5);
  private static final Duration STEP = Duration.ofMillis(500);

  /** A reply's status and body. */
  public record Reply(int status, JsonNode body) {
    static Reply error(int status, String message) {
      return new Reply(status, Trees.object().put("message", message));
    }
  }

  public final FakeTime time = new FakeTime();
  public final FakeWire wire = new FakeWire(this::memberAddresses);
  public final FakeClient client = new FakeClient(this);

  /** What the daemons say of themselves. They behave the same whatever it is. */
  public String apiVersion = "1.45";

  final List<FakeDaemon> daemons = new ArrayList<>();
  final List<FakeCluster> clusters = new ArrayList<>();
  private final Map<String, FakeWorkload> workloads = new HashMap<>();
  private final Map<String, Integer> counters = new HashMap<>();
  private final Random ids = new Random(0);
  boolean keepsStateFiles;
  private Path folder;

  /** With no managers, the daemons form no swarm. */
  public FakeSwarm(int size, int managers) {
    for (int number = 1; number <= size; number++) {
      FakeDaemon daemon = addDaemon();
      if (managers == 0) {
        continue;
      }
      if (number == 1) {
        daemon.membership.init(Trees.object());
      } else {
        daemon.membership.node =
            cluster().nodes.admit(daemon, number <= managers ? "manager" : "worker", "");
      }
      daemon.membership.node.connect();
    }
  }

  /** One more machine, which is in no swarm. */
  public FakeDaemon addDaemon() {
    daemons.add(new FakeDaemon(this, daemons.size() + 1));
    return node(daemons.size());
  }

  public FakeDaemon node(int number) {
    return daemons.get(number - 1);
  }

  private List<String> memberAddresses() {
    return IntStream.rangeClosed(1, size())
        .mapToObj(this::node)
        .filter(daemon -> daemon.isUp() && !daemon.nodeId().isEmpty())
        .map(FakeDaemon::advertised)
        .toList();
  }

  public int size() {
    return daemons.size();
  }

  /** Every daemon's address as a JSON list, for the option {@code nodes}. */
  public String hosts() {
    return daemons.stream().map(daemon -> "'" + daemon.host() + "'").toList().toString();
  }

  /** The program of the service with this name, which need not exist yet. */
  public FakeWorkload workload(String service) {
    return workloads.computeIfAbsent(service, unused -> new FakeWorkload());
  }

  /** For a "worker" or a "manager". */
  public String joinToken(String role) {
    return cluster().token(role);
  }

  /** From now on a manager that restarts needs {@link #UNLOCK_KEY}. */
  public void autolock() {
    cluster().autolock = true;
  }

  /** From now on each daemon has a data root that the engine can read and write. */
  public void keepStateFiles() {
    keepsStateFiles = true;
    daemons.forEach(daemon -> daemon.stateFile.reset());
  }

  /** A network on this subnet is accepted, and never allocated. */
  public void neverAllocate(String subnet) {
    cluster().overlays.unallocatable.add(subnet);
  }

  /** The managers answer for the swarm again only after this long. */
  public void loseLeader(Duration outage) {
    for (FakeCluster cluster : clusters) {
      cluster.nodes.leaderlessUntil = time.millis() + outage.toMillis();
      cluster.services.all().forEach(cluster.tasks::forgetStopping);
    }
  }

  /** Lets the swarm get on with its work. */
  public void pass(Duration duration) {
    Duration start = time.uptime();
    while (!time.hasPassed(duration, start)) {
      tick(STEP);
    }
  }

  /** Lets enough time pass for tasks to start or stop, and for nodes to connect. */
  public void settle() {
    pass(Duration.ofSeconds(4));
  }

  /** {@code request} is a method and a path, such as "GET /nodes". */
  public Reply handle(int node, String request, JsonNode body) {
    tick(ROUND_TRIP);
    return answer(node, request, body);
  }

  /** As {@link #handle}, in no time. */
  Reply answer(int node, String request, JsonNode body) {
    if (!node(node).isUp()) {
      return Reply.error(NO_ANSWER, "connection refused");
    }
    try {
      return new Reply(200, new FakeRoutes(node(node)).route(Call.parse(request, body)).deepCopy());
    } catch (Rejection e) {
      return Reply.error(e.status, e.getMessage());
    }
  }

  public JsonNode get(int node, String path) {
    return handle(node, "GET " + path, Trees.object()).body();
  }

  void tick(Duration step) {
    daemons.forEach(FakeDaemon::restartIfAsked);
    time.sleep(step);
    clusters.forEach(FakeCluster::tick);
  }

  /** Each node has a folder of its hostname in it. */
  Path folder() {
    if (folder == null) {
      folder = Scratch.newFolder();
    }
    return folder;
  }

  /** The first swarm that was made. */
  FakeCluster cluster() {
    return clusters.get(0);
  }

  String nextId(String kind) {
    return kind + counters.merge(kind, 1, Integer::sum);
  }

  String nextHexId() {
    byte[] bytes = new byte[32];
    ids.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
