package swarmwright.fake;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import swarmwright.lab.TestJson;

/**
 * Serves a fake swarm on loopback, for the benchmark of the real role. The arguments are the counts
 * of nodes and services. It prints the port of the nodes' engines and an inventory, serves until
 * its input ends, and then prints how the swarm stands.
 */
public final class FakeSwarmServer {
  private static final int SERVICES_PER_OVERLAY = 50;
  private static final int ONE_PUBLISHES_IN = 10;

  /** The fake's clock runs ten times as fast as the real one, so that little is only waited for. */
  private static final Duration TICK = Duration.ofSeconds(2);

  private static final long REAL_TICK_MILLIS = 200;

  private final FakeSwarm swarm;

  private FakeSwarmServer(int nodes, int services) {
    swarm = new FakeSwarm(nodes, 3);
    FakeCli cli = new FakeCli(swarm);
    for (int i = 0; i < services; i++) {
      int stack = i / SERVICES_PER_OVERLAY + 1;
      if (i % SERVICES_PER_OVERLAY == 0) {
        cli.overlay("stack" + stack, "10.1." + stack + ".0/24");
      }
      String overlay = FakeCli.on("stack" + stack);
      swarm
          .cluster()
          .services
          .create(
              i % ONE_PUBLISHES_IN == 0
                  ? FakeCli.spec("app" + i, 1, overlay, FakeCli.port(10_000 + i))
                  : FakeCli.spec("app" + i, 1, overlay));
    }
    swarm.settle();
  }

  public static void main(String[] counts) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    FakeSwarmServer server =
        new FakeSwarmServer(Integer.parseInt(counts[0]), Integer.parseInt(counts[1]));
    ObjectNode inventory = Trees.object();
    for (FakeDaemon daemon : server.swarm.daemons) {
      server.listen(daemon, inventory.withObject("/swarm/hosts").putObject(daemon.hostname()));
    }
    var unused =
        Executors.newSingleThreadScheduledExecutor()
            .scheduleWithFixedDelay(server::tick, 0, REAL_TICK_MILLIS, TimeUnit.MILLISECONDS);
    System.out.println(serveEngines());
    System.out.println(inventory);
    System.in.readAllBytes();
    System.out.println(server.standing());
    System.exit(0);
  }

  private static int serveEngines() throws IOException {
    HttpServer http =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
    http.setExecutor(Executors.newCachedThreadPool());
    http.createContext(
        "/",
        exchange -> {
          try (exchange) {
            ByteArrayOutputStream result = new ByteArrayOutputStream();
            MeasuredEngine.serve(exchange.getRequestBody().readAllBytes(), result);
            exchange.sendResponseHeaders(200, result.size());
            result.writeTo(exchange.getResponseBody());
          }
        });
    http.start();
    return http.getAddress().getPort();
  }

  private void listen(FakeDaemon daemon, ObjectNode variables) throws IOException {
    HttpServer http =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    http.createContext("/", exchange -> serve(daemon, exchange));
    http.start();
    variables
        .put("swarm_network_state_dir", daemon.stateDir().toString())
        .put("swarm_network_daemon_config", daemon.daemonConfig().toString())
        .putObject("swarm_network_connection")
        .put("docker_host", "tcp://127.0.0.1:" + http.getAddress().getPort());
    daemon.restartCommand().forEach(variables.putArray("swarm_network_restart_command")::add);
  }

  private void serve(FakeDaemon daemon, HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().toString().replaceFirst("^/v[\\d.]+", "");
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    FakeSwarm.Reply reply =
        answer(
            daemon,
            exchange.getRequestMethod() + " " + path,
            TestJson.parse(body.isEmpty() ? "{}" : body));
    byte[] bytes = reply.body().toString().getBytes(UTF_8);
    try (exchange) {
      if (reply.status() != FakeSwarm.NO_ANSWER) {
        exchange.getResponseHeaders().add("Api-Version", swarm.apiVersion);
        exchange.sendResponseHeaders(reply.status(), bytes.length);
        exchange.getResponseBody().write(bytes);
      }
    }
  }

  private synchronized FakeSwarm.Reply answer(FakeDaemon daemon, String request, JsonNode body) {
    daemon.restartIfAsked();
    return swarm.answer(daemon.number, request, body);
  }

  private synchronized void tick() {
    swarm.tick(TICK);
  }

  private synchronized JsonNode standing() {
    FakeTruth truth = new FakeTruth(swarm);
    ObjectNode standing = Trees.object();
    truth.subnets().forEach(standing.putObject("subnets")::put);
    return standing
        .put("journals", truth.journals().size())
        .put(
            "running",
            swarm
                .cluster()
                .tasks
                .list()
                .filter(task -> task.at("/Status/State").asText().equals("running"))
                .count());
  }
}
