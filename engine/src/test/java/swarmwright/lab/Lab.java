package swarmwright.lab;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import swarmwright.platform.Time;

/**
 * Real daemons for one test class: {@code @RegisterExtension static final Lab lab = new Lab(3, 1)}.
 * Nodes are numbered from 1, managers first. LAB_DOCKER picks the version.
 */
public final class Lab
    implements BeforeAllCallback, AfterAllCallback, TestExecutionExceptionHandler {
  private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");
  private static final String SCRIPT =
      Path.of("../dev/lab/lab").toAbsolutePath().normalize().toString();
  private static final String JAR =
      Path.of("target/swarmwright-engine.jar").toAbsolutePath().toString();

  /** Halves the processor time of each of the hundreds of starts. */
  private static final Path ARCHIVE = Path.of(JAR + "." + ProcessHandle.current().pid() + ".jsa");

  private final String name =
      System.getenv().getOrDefault("LAB", "junit") + "-" + ProcessHandle.current().pid();
  private final int nodes;
  private final int managers;
  private Path dir;
  private String image;

  public Lab(int nodes, int managers) {
    this.nodes = nodes;
    this.managers = managers;
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    Assumptions.assumeTrue(IS_ROOT || "true".equals(System.getenv("CI")), "the lab needs root");
    up();
  }

  @Override
  public void afterAll(ExtensionContext context) {
    if (IS_ROOT) {
      run("down");
    }
  }

  /** The logs go down with the lab, and a race may not show again. */
  @Override
  public void handleTestExecutionException(ExtensionContext context, Throwable failure)
      throws Throwable {
    if (!(failure instanceof AssertionError)) {
      throw failure;
    }
    Path kept =
        Path.of("../build/logs/daemons")
            .resolve(context.getRequiredTestClass().getSimpleName())
            .resolve(context.getRequiredTestMethod().getName());
    throw new AssertionError(DaemonLogs.keep(dir, nodes, kept) + failure.getMessage(), failure);
  }

  /** Replaces the lab with a new one. */
  public void up() {
    run("up", "" + nodes, "" + managers);
    dir = Path.of(run("dir"));
    image = run("image");
    if (!ARCHIVE.toFile().exists()) {
      ARCHIVE.toFile().deleteOnExit();
      java(
              "-XX:ArchiveClassesAtExit=",
              1,
              TestJson.request("docker_network_info", "{name: 'bridge'}", host(1), false))
          .await()
          .checked();
    }
  }

  private Exec.Started java(String archiveFlag, int node, String request) {
    return Exec.start(
        command(
            "exec",
            "" + node,
            "java",
            "-XX:TieredStopAtLevel=1",
            "-XX:CompileThresholdScaling=10",
            "-XX:+UseSerialGC",
            "-Xlog:disable",
            archiveFlag + ARCHIVE,
            "-jar",
            JAR),
        Map.of(),
        request);
  }

  public int size() {
    return nodes;
  }

  public Path dir() {
    return dir;
  }

  public String image() {
    return image;
  }

  public String host(int node) {
    return "unix://" + dir.resolve("n" + node + "/docker.sock");
  }

  /** Every node's address as a JSON list, for the option {@code nodes}. */
  public String hosts() {
    return IntStream.rangeClosed(1, nodes)
        .mapToObj(node -> "'" + host(node) + "'")
        .collect(Collectors.joining(",", "[", "]"));
  }

  /** The argv that runs the lab's script on this lab. */
  public List<String> command(String... arguments) {
    return Stream.concat(Stream.of("env", "LAB=" + name, SCRIPT), Stream.of(arguments)).toList();
  }

  public Exec attempt(String... arguments) {
    return Exec.start(command(arguments), Map.of(), "").await();
  }

  public String run(String... arguments) {
    return attempt(arguments).checked();
  }

  /**
   * Runs the Docker CLI; {@code words} are split at spaces, and IMAGE stands for the test image.
   */
  public String docker(int node, String words) {
    return run(("docker " + node + " " + words.replace("IMAGE", image)).split(" +"));
  }

  /** Runs a command, split at spaces, in a node's network namespace. */
  public String exec(int node, String words) {
    return run(("exec " + node + " " + words).split(" +"));
  }

  /** Runs a shell script inside a node. IMAGE stands for the test image. */
  public String shell(int node, String script) {
    return run("shell", "" + node, "sh", "-ec", script.replace("IMAGE", image));
  }

  /** The options with which swarm_renumber reaches, restarts and configures every node. */
  public ObjectNode everyNode(String settings) {
    ObjectNode args =
        TestJson.object("{" + settings + ", nodes: " + hosts() + "}")
            .put("restart_containers", true)
            .put("state_dir", dir + "/state")
            .put("daemon_config", dir + "/{hostname}/etc/daemon.json");
    args.putArray("restart_command")
        .add("sh")
        .add("-c")
        .add(String.join(" ", command("restart", "${0#n}")))
        .add("{hostname}");
    return args;
  }

  /** Starts a web server as a service, and does not wait for it. */
  public void service(String service, String flags) {
    docker(
        1,
        "service create -d --no-resolve-image --stop-grace-period 0s --name "
            + service
            + " "
            + flags
            + " IMAGE httpd -f -h /www");
  }

  /** Reads the Engine API without the product. A 404 gives its error document. */
  public JsonNode get(int node, String path) {
    return TestJson.parse(
        Exec.start(
                List.of(
                    "curl",
                    "-sSg",
                    "--max-time",
                    "30",
                    "--unix-socket",
                    host(node).substring("unix://".length()),
                    "http://localhost" + path),
                Map.of(),
                "")
            .await()
            .checked());
  }

  public String nodeId(int node) {
    return get(node, "/info").at("/Swarm/NodeID").asText();
  }

  /**
   * Starts the jar in a node's network namespace, with that node's daemon as {@code docker_host}.
   */
  public Exec.Started start(int node, String module, String args, boolean checkMode) {
    return java(
        "-XX:SharedArchiveFile=", node, TestJson.request(module, args, host(node), checkMode));
  }

  public Answer engine(int node, String module, String args) {
    return Answer.of(start(node, module, args, false).await());
  }

  public Answer check(int node, String module, String args) {
    return Answer.of(start(node, module, args, true).await());
  }

  /** Repeats {@code assertions} until they hold, for at most 90 s. */
  public static void eventually(Runnable assertions) {
    Duration start = Time.SYSTEM.uptime();
    while (true) {
      try {
        assertions.run();
        return;
      } catch (AssertionError e) {
        if (Time.SYSTEM.hasPassed(Duration.ofSeconds(90), start)) {
          throw e;
        }
        Time.SYSTEM.sleep(Duration.ofMillis(300));
      }
    }
  }
}
