package swarmwright.detour;

import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import swarmwright.docker.Port;
import swarmwright.platform.Conntrack;
import swarmwright.platform.HostNetwork;
import swarmwright.services.PortRedirect;

/**
 * Marks a trial connection by its source port. The ports are privileged, so real clients do not use
 * them. The other connections come from such ports too, so that a firewall treats both alike.
 */
public final class SocketClient implements Client {
  /** As in steer.sh. */
  private static final int FIRST_TRIAL_PORT = 250;

  private static final int FIRST_OTHER_PORT = 150;
  private static final int PORTS = 100;

  private static final int CONNECT_MILLIS = 3000;
  private static final int AT_ONCE = 64;

  /** Backends take turns, so a single connection could miss a dead one. */
  private static final int IN_A_ROW = 3;

  private final AtomicInteger turn = new AtomicInteger(ThreadLocalRandom.current().nextInt(PORTS));

  @Override
  public boolean isAt(String address) {
    return HostNetwork.links().stream().anyMatch(link -> link.addresses().contains(address));
  }

  @Override
  public Optional<Set<Attempt>> connect(List<Attempt> attempts) {
    ExecutorService pool = Executors.newFixedThreadPool(AT_ONCE);
    try {
      Map<Attempt, CompletableFuture<Reply>> replies = new HashMap<>();
      attempts.forEach(
          attempt ->
              replies.put(
                  attempt, CompletableFuture.supplyAsync(() -> connectInARow(attempt), pool)));
      Function<Reply, Set<Attempt>> with =
          reply ->
              attempts.stream()
                  .filter(attempt -> Objects.requireNonNull(replies.get(attempt)).join() == reply)
                  .collect(Collectors.toSet());
      return with.apply(Reply.NO_SOURCE_PORT).isEmpty()
          ? Optional.of(with.apply(Reply.ANSWERED))
          : Optional.empty();
    } finally {
      pool.shutdownNow();
    }
  }

  @Override
  public void endForwarded(PortRedirect redirect) throws IOException {
    try (Conntrack table = new Conntrack()) {
      table.forgetForwarded(
          Set.copyOf(redirect.peers()),
          redirect.tcpPorts().stream().map(Port::published).collect(Collectors.toSet()));
    }
  }

  private enum Reply {
    ANSWERED,
    NONE,
    NO_SOURCE_PORT
  }

  /** A source port may be taken, by a server or by an earlier connection. */
  private Reply connectInARow(Attempt attempt) {
    int first = attempt.isTrial() ? FIRST_TRIAL_PORT : FIRST_OTHER_PORT;
    int start = turn.getAndAdd(IN_A_ROW);
    int answered = 0;
    for (int i = 0; i < PORTS && answered < IN_A_ROW; i++) {
      try (Socket socket = new Socket()) {
        socket.setReuseAddress(true);
        socket.bind(new InetSocketAddress(first + (start + i) % PORTS));
        socket.connect(new InetSocketAddress(attempt.address(), attempt.port()), CONNECT_MILLIS);
        answered++;
      } catch (IOException e) {
        if (!(e instanceof BindException)) {
          return Reply.NONE;
        }
      }
    }
    return answered == IN_A_ROW ? Reply.ANSWERED : Reply.NO_SOURCE_PORT;
  }
}
