package swarmwright.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeSwarm;
import swarmwright.lab.Lab;
import swarmwright.observe.Waiter;
import swarmwright.protocol.ErrorCode;
import swarmwright.protocol.Failure;

/** The fake's nodes give loopback as their swarm address. */
class TrafficProbeTest {
  private static List<Integer> answering(int port, boolean mustAnswer) {
    FakeSwarm swarm = new FakeSwarm(1, 1);
    Waiter waiter = new Waiter(swarm.time, Duration.ofSeconds(5), line -> {});
    return new TrafficProbe(new FakeEngine(swarm).docker(1), waiter)
        .answering(List.of(port), mustAnswer);
  }

  @Test
  void aPortThatAnsweredAndNoLongerDoesIsAFailure() throws IOException {
    int port;
    try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      port = server.getLocalPort();
      assertThat(answering(port, false)).containsExactly(port);
    }
    assertThat(answering(port, false)).isEmpty();
    assertThatThrownBy(() -> answering(port, true))
        .isInstanceOfSatisfying(
            Failure.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.PORT_SILENT))
        .hasMessageContainingAll("n1", "port " + port);
  }

  @Test
  void aPortThatIsSlowToTakeConnectionsIsTriedAgain() throws IOException {
    // The kernel drops handshakes while the backlog is full, as it is after two that nobody
    // accepts.
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      AtomicInteger accepted = new AtomicInteger();
      CompletableFuture.delayedExecutor(4, TimeUnit.SECONDS)
          .execute(() -> acceptAll(server, accepted));
      assertThat(answering(server.getLocalPort(), false)).hasSize(1);
      // Two from the try that stalled, and three in a row from the next.
      Lab.eventually(() -> assertThat(accepted).hasValueGreaterThanOrEqualTo(5));
    }
  }

  @Test
  void aSocketOfTheNodeItselfIsNotTheMesh() throws IOException {
    try (ServerSocket reservation = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      String address = reservation.getInetAddress().getHostAddress();
      assertThat(TrafficProbe.probe(address, reservation.getLocalPort(), true))
          .isEqualTo(TrafficProbe.Reply.REFUSED);
      assertThat(TrafficProbe.probe(address, reservation.getLocalPort(), false))
          .isEqualTo(TrafficProbe.Reply.ANSWERED);
    }
  }

  private static void acceptAll(ServerSocket server, AtomicInteger accepted) {
    try {
      while (true) {
        server.accept().close();
        accepted.incrementAndGet();
      }
    } catch (IOException closed) {
      throw new UncheckedIOException(closed);
    }
  }
}
