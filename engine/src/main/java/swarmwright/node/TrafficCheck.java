package swarmwright.node;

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

  /** The mesh takes its backends in turn, so one connection could pass by a dead one. */
  private static final int IN_A_ROW = 3;

  /** A port that is passed over goes unproved, so one lost handshake must not decide that. */
  private static final Duration SECOND_THOUGHTS = Duration.ofSeconds(15);

  enum Reply {
    ANSWERED,
    REFUSED,
    NONE
  }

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
    boolean onNode = run.docker().connection().isLocal();
    boolean checkable = !onNode || HostNetwork.hasIpvs();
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
    (mustAnswer ? run.waiter() : run.briefWaiter(SECOND_THOUGHTS))
        .tryUntil(
            "the ports to answer",
            () -> {
              Map<Integer, Reply> replies = probe(info.nodeAddress(), silent, onNode);
              silent.removeIf(port -> replies.get(port) == Reply.ANSWERED);
              return silent.stream()
                  .filter(port -> mustAnswer || replies.get(port) == Reply.NONE)
                  .map(port -> "port " + port)
                  .toList();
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

  /**
   * The mesh forwards the handshake itself, so a connection that leaves the host has reached a
   * task. One that stays has met the socket with which dockerd reserves the port: the forwarding
   * rule is gone.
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
