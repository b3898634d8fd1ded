package swarmwright.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeSwarm;
import swarmwright.lab.Answer;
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
}
