package swarmwright.observe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeSwarm;
import swarmwright.lab.Answer;
import swarmwright.lab.Lab;
import swarmwright.lab.TestJson;

/** The fake's nodes give loopback as their swarm address. */
class TrafficCheckTest {
  private static Answer check(String args) {
    return new FakeEngine(new FakeSwarm(1, 1))
        .serve(
            TestJson.request("swarm_traffic_check", args, "tcp://n1:2375", false).getBytes(UTF_8));
  }

  @Test
  void aPortThatAnsweredAndNoLongerDoesIsAFailure() throws IOException {
    String port;
    try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      port = "" + server.getLocalPort();
      assertThat(check("{ports: " + port + "}").unchanged().json().path("answered").toString())
          .isEqualTo("[" + port + "]");
    }
    assertThat(check("{ports: " + port + "}").unchanged().json().path("answered")).isEmpty();
    check("{ports: " + port + ", must_answer: true, wait_timeout: 1}")
        .failed("port_silent", "n1", port);
  }

  @Test
  void aPortThatIsSlowToTakeConnectionsIsTriedAgain() throws IOException {
    // The kernel drops handshakes while the backlog is full, as it is after two that nobody
    // accepts.
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String request = "{ports: " + server.getLocalPort() + "}";
      AtomicInteger accepted = new AtomicInteger();
      CompletableFuture.delayedExecutor(4, TimeUnit.SECONDS)
          .execute(() -> acceptAll(server, accepted));
      assertThat(check(request).unchanged().json().path("answered")).hasSize(1);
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
