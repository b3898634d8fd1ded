package swarmwright.node;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import swarmwright.docker.Info;
import swarmwright.host.HostNetwork;
import swarmwright.plan.Operation;
import swarmwright.plan.Run;
import swarmwright.plan.Words;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.protocol.RequestCode;

/** The module {@code swarm_traffic_check}: connects to published TCP ports at a node's address. */
public final class TrafficCheck implements Operation {
  private static final Option<List<Integer>> PORTS = Option.integers("ports").required();
  private static final Option<Boolean> MUST_ANSWER = Option.flag("must_answer").orElse(false);

  private static final int CONNECT_MILLIS = 3000;
  private static final int AT_ONCE = 32;

  @Override
  public String name() {
    return "swarm_traffic_check";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(PORTS, MUST_ANSWER, Run.WAIT_TIMEOUT);
  }

  @Override
  public void perform(Run run) {
    List<Integer> ports = run.args().get(PORTS);
    if (ports.stream().anyMatch(port -> port < 1 || port > 65535)) {
      throw new Failure(
          RequestCode.INVALID_OPTION, "Option \"ports\" takes numbers from 1 to 65535.");
    }
    Info info = run.docker().info();
    if (info.nodeAddress().isEmpty()) {
      throw new Failure(
          NodeCode.FOREIGN_NODE, info.hostname() + " is in no swarm, so it publishes no port.");
    }
    boolean checkable = !run.docker().connection().isLocal() || HostNetwork.hasIpvs();
    run.result().put("checked", checkable);
    if (!checkable) {
      run.result().put("answered", List.of());
      run.result()
          .warn(
              "Traffic was not checked on "
                  + info.hostname()
                  + ": its kernel has no IPVS, which the routing mesh needs.");
      return;
    }
    Set<Integer> silent = new TreeSet<>(ports);
    boolean mustAnswer = run.args().get(MUST_ANSWER);
    run.waiter()
        .tryUntil(
            "the ports to answer",
            () -> {
              silent.removeAll(answering(info.nodeAddress(), List.copyOf(silent)));
              return mustAnswer ? silent.stream().map(port -> "port " + port).toList() : List.of();
            });
    run.result().put("answered", ports.stream().filter(port -> !silent.contains(port)).toList());
    if (mustAnswer && !silent.isEmpty()) {
      throw new Failure(
          NodeCode.PORT_SILENT,
          "On "
              + info.hostname()
              + " ("
              + info.nodeAddress()
              + "), nothing answers on "
              + Words.named("port", silent)
              + ". Check the services with \"docker service ps\", and the node with"
              + " swarm_network_info.");
    }
  }

  /** The mesh forwards the handshake itself, so a connection that opens has reached a task. */
  private static List<Integer> answering(String address, List<Integer> ports) {
    ExecutorService pool = Executors.newFixedThreadPool(AT_ONCE);
    try {
      List<CompletableFuture<Boolean>> probes =
          ports.stream()
              .map(port -> CompletableFuture.supplyAsync(() -> connects(address, port), pool))
              .toList();
      return IntStream.range(0, ports.size())
          .filter(i -> probes.get(i).join())
          .mapToObj(ports::get)
          .toList();
    } finally {
      pool.shutdownNow();
    }
  }

  private static boolean connects(String address, int port) {
    try (Socket socket = new Socket()) {
      socket.connect(new InetSocketAddress(address, port), CONNECT_MILLIS);
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
