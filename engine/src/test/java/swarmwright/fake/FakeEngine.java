package swarmwright.fake;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.dockerjava.transport.DockerHttpClient;
import com.github.dockerjava.transport.DockerHttpClient.Response;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ProxySelector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import swarmwright.Engine;
import swarmwright.docker.BufferedResponse;
import swarmwright.docker.Connection;
import swarmwright.docker.Docker;
import swarmwright.lab.Answer;
import swarmwright.lab.TestJson;
import swarmwright.protocol.Args;
import swarmwright.protocol.Request;
import swarmwright.run.Mailbox;

/**
 * Runs the engine in this process against a fake swarm, and lets a test step in between requests.
 *
 * <p>A pattern is searched for in lines such as "n2 POST /networks/create". Each hook acts once,
 * and counts over all the runs of this object. After a kill, the next run is a new process.
 */
public final class FakeEngine {
  /** Matches every write. */
  public static final String WRITE = " (POST|DELETE) ";

  /** In place of a module's name, this plays {@link FakeRole}. */
  public static final String ROLE = "the role";

  private static final Set<String> WITH_NODE_OPTIONS =
      Set.of("swarm_converge", "swarm_gwbridge", "docker_network", "docker_networks");

  /** What can happen to a request. */
  public enum Fault {
    KILL_BEFORE,
    KILL_AFTER,
    REPLY_LOST,
    LEADER_LOST,
    REJECTED
  }

  /** Ends a run as SIGKILL would: the engine does not catch it, and nothing more gets through. */
  public static final class Killed extends Error {}

  private record Hook(Predicate<String> isDue, Runnable action) {}

  /** The method and path of each request that was sent. */
  public final List<String> requests = new ArrayList<>();

  /** Is told of each request that was answered, and the reply. */
  public BiConsumer<String, JsonNode> listener = (request, reply) -> {};

  /** What the role's leader has sent to the nodes and had back, as it was sent. */
  public final List<String> messages = new ArrayList<>();

  private final FakeSwarm swarm;
  private final List<Hook> before = new ArrayList<>();
  private final List<Hook> after = new ArrayList<>();
  private final Set<Integer> unreachable = new HashSet<>();
  Duration answerDelay = Duration.ZERO;
  private boolean dead;
  private boolean hasPlaybook = true;
  private Mailbox mailbox;

  static {
    ProxySelector.setDefault(new NoWayOut());
  }

  /** Stands for the operator's tasks on a host, and says whether they pass. */
  public Predicate<String> hook = host -> true;

  public FakeEngine(FakeSwarm swarm) {
    this.swarm = swarm;
  }

  /** Fills in {@code state_dir} and {@code restart_command} for the node, unless they are given. */
  public Answer run(int node, String module, String args) {
    return serve(node, module, args, false);
  }

  public Answer check(int node, String module, String args) {
    return serve(node, module, args, true);
  }

  public Answer ingress(int node, String args, boolean checkMode) {
    return serve(node, "swarm_ingress", args, checkMode);
  }

  /** As {@link #run}, for a run that a hook must kill. */
  public void runUntilKilled(int node, String module, String args) {
    Answer answer;
    try {
      answer = run(node, module, args);
    } catch (Killed expected) {
      return;
    }
    throw new AssertionError("The run was not killed: " + answer);
  }

  public Answer serve(byte[] request) {
    dead = false;
    return Answer.of(
        new Engine(
            this::dial,
            swarm.time,
            List.of(swarm.wire, swarm.client),
            new FakeHosts(swarm),
            unused -> mailbox,
            Map.of()),
        request);
  }

  /** As {@link #run}, for a host of the role. A kill ends only it, if it is cut off too. */
  Answer call(int node, String module, String args, boolean checkMode, Mailbox own) {
    Mailbox outer = mailbox;
    mailbox = own;
    try {
      if (!isUnreachable(node)) {
        return serve(node, module, args, checkMode);
      }
    } catch (Killed killed) {
      if (!isUnreachable(node)) {
        throw killed;
      }
      dead = false;
    } finally {
      mailbox = outer;
    }
    return new Answer(1, TestJson.parse("{failed: true, msg: 'No route to host'}"), "");
  }

  /** From now on the playbook makes no call, and does not look into any mailbox. */
  public void killPlaybook() {
    hasPlaybook = false;
  }

  /** From now on each answer of the role's nodes takes this long to reach the leader. */
  public void delayAnswers(Duration delay) {
    answerDelay = delay;
  }

  boolean hasPlaybook() {
    return hasPlaybook;
  }

  public List<String> writes() {
    return requests.stream().filter(line -> !line.startsWith("GET")).toList();
  }

  public FakeEngine before(String pattern, int nth, Runnable action) {
    before.add(new Hook(nth(pattern, nth), action));
    return this;
  }

  public FakeEngine after(String pattern, int nth, Runnable action) {
    after.add(new Hook(nth(pattern, nth), action));
    return this;
  }

  /** Acts right after the first request that leaves {@code condition} true. */
  public FakeEngine when(BooleanSupplier condition, Runnable action) {
    after.add(new Hook(line -> condition.getAsBoolean(), action));
    return this;
  }

  public FakeEngine killWhen(BooleanSupplier condition) {
    return when(condition, this::kill);
  }

  public FakeEngine fault(Fault fault, String pattern, int nth) {
    return switch (fault) {
      case KILL_BEFORE -> before(pattern, nth, this::kill);
      case KILL_AFTER -> after(pattern, nth, this::kill);
      case REPLY_LOST -> after(pattern, nth, reply(504, "context deadline exceeded"));
      case LEADER_LOST -> before(pattern, nth, () -> swarm.loseLeader(Duration.ofSeconds(12)));
      case REJECTED -> before(pattern, nth, reply(400, "rejected on purpose"));
    };
  }

  /**
   * Kills the engine that is at work on this host. The role goes on, and cannot reach the host any
   * more.
   */
  public void loseInMidTurn(int node) {
    cutOff(node);
    kill();
  }

  /** From now on the role cannot run a task on this host, though its daemon goes on. */
  public void cutOff(int node) {
    unreachable.add(node);
  }

  boolean isUnreachable(int node) {
    return unreachable.contains(node);
  }

  /** Whether every hook has acted. */
  public boolean hasFired() {
    return before.isEmpty() && after.isEmpty();
  }

  private void kill() {
    dead = true;
    throw new Killed();
  }

  private static Runnable reply(int status, String message) {
    return () -> {
      throw new Rejection(status, message);
    };
  }

  private static Predicate<String> nth(String pattern, int nth) {
    AtomicInteger seen = new AtomicInteger();
    return Pattern.compile(pattern).asPredicate().and(line -> seen.incrementAndGet() >= nth);
  }

  private Answer serve(int node, String module, String args, boolean checkMode) {
    if (module.equals(ROLE)) {
      hasPlaybook = true;
      return new FakeRole(this, swarm, TestJson.parse(args), checkMode).play();
    }
    FakeDaemon daemon = swarm.node(node);
    ObjectNode options = Trees.object();
    if (WITH_NODE_OPTIONS.contains(module)) {
      options.put("state_dir", daemon.stateDir().toString());
      daemon.restartCommand().forEach(options.putArray("restart_command")::add);
    }
    if (Set.of("swarm_converge", "swarm_gwbridge").contains(module)) {
      options.put("daemon_config", daemon.daemonConfig().toString());
    }
    if (module.equals("swarm_gwbridge")) {
      // A fake daemon has no state file.
      options.put("listen_addr", "0.0.0.0:2377");
    }
    if (module.equals("swarm_renumber")) {
      swarm.daemons.forEach(FakeDaemon::daemonConfig);
      options
          .put("restart_containers", true)
          .put("state_dir", daemon.stateDir().toString())
          .put("daemon_config", swarm.folder() + "/{hostname}/daemon.json");
      options.putArray("restart_command").add("touch").add(swarm.folder() + "/{hostname}/restart");
      options.set("nodes", TestJson.parse(swarm.hosts()));
    }
    options.setAll(TestJson.object(args));
    return serve(
        TestJson.request(module, options.toString(), daemon.host(), checkMode).getBytes(UTF_8));
  }

  /** A node's daemon, as the engine sees it. */
  public Docker docker(int node) {
    Connection connection =
        new Connection(swarm.node(node).host(), Args.bind(Connection.OPTIONS, Map.of(), Map.of()));
    return Docker.open(dial(connection), connection);
  }

  private DockerHttpClient dial(Connection connection) {
    int node = Integer.parseInt(connection.host().replaceAll("tcp://n|:2375", ""));
    return new DockerHttpClient() {
      @Override
      public Response execute(Request request) {
        String line = request.method() + " " + request.path().replaceFirst("^/v[\\d.]+", "");
        FakeSwarm.Reply reply = send(node, line, body(request));
        // The engine takes a reply that is not Docker's for no answer at all.
        return reply.status() == FakeSwarm.NO_ANSWER
            ? new BufferedResponse(200, Map.of(), "down".getBytes(UTF_8))
            : new BufferedResponse(
                reply.status(),
                Map.of("Api-Version", List.of(swarm.apiVersion)),
                !reply.body().isTextual()
                    ? reply.body().toString().getBytes(UTF_8)
                    : reply.body().asText().getBytes(UTF_8));
      }

      @Override
      public void close() {}
    };
  }

  private static JsonNode body(DockerHttpClient.Request request) {
    try {
      String text =
          request.body() == null ? "{}" : new String(request.body().readAllBytes(), UTF_8);
      // Of an image's archive only its name counts.
      return request.path().contains("/images/load")
          ? Trees.object()
              .put("Name", text.replaceFirst("(?s).*\"RepoTags\":\\[\"([^\"]*).*", "$1"))
          : TestJson.parse(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private FakeSwarm.Reply send(int node, String request, JsonNode body) {
    if (dead) {
      throw new Killed();
    }
    String line = "n" + node + " " + request;
    try {
      fire(before, line);
      requests.add(request);
      FakeSwarm.Reply reply = swarm.handle(node, request, body);
      listener.accept(request, reply.body());
      fire(after, line);
      return reply;
    } catch (Rejection e) {
      return FakeSwarm.Reply.error(e.status, e.getMessage());
    }
  }

  private static void fire(List<Hook> hooks, String line) {
    for (Hook hook : hooks.stream().filter(each -> each.isDue().test(line)).toList()) {
      hooks.remove(hook);
      try {
        hook.action().run();
      } catch (Rejection e) {
        throw e;
      } catch (RuntimeException e) {
        // The engine would report this as an error of its own.
        throw new AssertionError("The hook at " + line + " failed", e);
      }
    }
  }
}
