package swarmwright.probe;

import static swarmwright.protocol.ErrorCode.PORT_SILENT;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import swarmwright.docker.Docker;
import swarmwright.docker.Info;
import swarmwright.observe.Waiter;
import swarmwright.platform.HostNetwork;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;

/** Connects to published TCP ports at a node's own address. */
public record TrafficProbe(Docker docker, Waiter waiter) {
  private static final int CONNECT_MILLIS = 3000;
  private static final int AT_ONCE = 32;

  /** The routing mesh is round-robin, so a single connection could miss a dead backend. */
  private static final int IN_A_ROW = 3;

  /** How long a silent port is retried before a change. It is not checked again afterwards. */
  private static final Duration RETRY_TIME = Duration.ofSeconds(15);

  enum Reply {
    ANSWERED,
    REFUSED,
    NONE
  }

  public boolean isPossible() {
    return !docker.connection().isLocal() || HostNetwork.hasIpvs();
  }

  /** Returns the ports that answer. With {@code mustAnswer}, waits for all of them or fails. */
  public List<Integer> answering(List<Integer> ports, boolean mustAnswer) {
    Info info = docker.info();
    Set<Integer> silent = new TreeSet<>(ports);
    (mustAnswer ? waiter : waiter.atMost(RETRY_TIME))
        .tryUntil(
            "the ports to answer",
            () -> {
              Map<Integer, Reply> replies =
                  probe(info.nodeAddress(), silent, docker.connection().isLocal());
              silent.removeIf(port -> replies.get(port) == Reply.ANSWERED);
              return silent.stream()
                  .filter(port -> mustAnswer || replies.get(port) == Reply.NONE)
                  .map(port -> "port " + port)
                  .toList();
            });
    if (mustAnswer && !silent.isEmpty()) {
      throw new Failure(
          PORT_SILENT,
          "On "
              + info.hostname()
              + " ("
              + info.nodeAddress()
              + "), nothing answers on "
              + Words.named("port", silent)
              + ". Check the services with \"docker service ps\", and the node with"
              + " swarm_network_info.");
    }
    return ports.stream().filter(port -> !silent.contains(port)).toList();
  }

  private static Map<Integer, Reply> probe(String address, Set<Integer> ports, boolean onNode) {
    ExecutorService pool = Executors.newFixedThreadPool(AT_ONCE);
    try {
      Map<Integer, CompletableFuture<Reply>> probes = new HashMap<>();
      ports.forEach(
          port ->
              probes.put(
                  port, CompletableFuture.supplyAsync(() -> probe(address, port, onNode), pool)));
      return probes.entrySet().stream()
          .collect(Collectors.toMap(Map.Entry::getKey, each -> each.getValue().join()));
    } finally {
      pool.shutdownNow();
    }
  }

  /** One try, from the node itself. */
  public static boolean answers(String address, int port) {
    return probe(address, port, true) == Reply.ANSWERED;
  }

  /**
   * The routing mesh forwards the handshake, so a connection that leaves the host has reached a
   * task. If the host itself accepts it, the forwarding rule is missing and the connection has
   * reached the socket with which dockerd reserves the port.
   */
  static Reply probe(String address, int port, boolean onNode) {
    for (int i = 0; i < IN_A_ROW; i++) {
      try (Socket socket = new Socket()) {
        socket.connect(new InetSocketAddress(address, port), CONNECT_MILLIS);
        if (onNode && HostNetwork.holdsOtherEnd(socket)) {
          return Reply.REFUSED;
        }
      } catch (IOException e) {
        return e instanceof ConnectException ? Reply.REFUSED : Reply.NONE;
      }
    }
    return Reply.ANSWERED;
  }
}
