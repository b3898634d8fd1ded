package swarmwright.docker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import swarmwright.Engine;
import swarmwright.lab.Answer;
import swarmwright.lab.TestJson;
import swarmwright.platform.Time;
import swarmwright.protocol.Args;

/** The real transport, against daemons that misbehave. */
class DaemonCallsTest {
  @TempDir Path folder;

  private static Docker open(String host) {
    Connection connection =
        new Connection(host, Args.bind(Connection.OPTIONS, Map.of("timeout", "1"), Map.of()));
    return Docker.open(Transports.dial(connection), connection);
  }

  @Test
  void anUnreachableDaemonGivesOneErrorAndStatusOne() {
    String host = "unix://" + folder.resolve("none.sock");
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    int status =
        new Engine(Transports::dial, Time.SYSTEM, Map.of())
            .serve(
                new ByteArrayInputStream(
                    TestJson.request("swarm_ingress", "{}", host, false).getBytes(UTF_8)),
                new PrintStream(out, true, UTF_8),
                line -> {});
    new Answer(status, TestJson.parse(out.toString(UTF_8)), "").refused("daemon_unreachable", host);
  }

  @Test
  void aUnixSocketThatNeverAnswersMeetsTheDeadline() throws IOException {
    try (ServerSocketChannel silent = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      silent.bind(UnixDomainSocketAddress.of(folder.resolve("silent.sock")));
      assertThatThrownBy(() -> open("unix://" + folder.resolve("silent.sock")))
          .hasMessageContaining("within 1 s");
    }
  }

  @Test
  void aClosedPortIsNamedOnce() throws IOException {
    try (Socket unused = new Socket()) {
      unused.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      assertThatThrownBy(() -> open("tcp://127.0.0.1:" + unused.getLocalPort()))
          .hasMessageContaining("Connection refused")
          .hasMessageNotContaining("http://");
    }
  }

  @Test
  void aWriteThatGets503IsSentOnceAtTheDaemonsVersion() throws IOException {
    List<String> seen = new CopyOnWriteArrayList<>();
    HttpServer daemon =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    daemon.createContext(
        "/",
        exchange -> {
          seen.add(exchange.getRequestMethod() + " " + exchange.getRequestURI());
          exchange.getResponseHeaders().add("Api-Version", "1.44");
          exchange.sendResponseHeaders(exchange.getRequestMethod().equals("GET") ? 200 : 503, -1);
          exchange.close();
        });
    daemon.start();
    try {
      Networks networks = open("tcp://127.0.0.1:" + daemon.getAddress().getPort()).networks();
      assertThatThrownBy(() -> networks.create(NetworkSpec.blank("a", "overlay", false)))
          .hasMessageContaining("503");
      assertThatThrownBy(() -> networks.remove("a/b")).hasMessageContaining("503");
      assertThat(seen)
          .containsExactly(
              "GET /_ping", "POST /v1.44/networks/create", "DELETE /v1.44/networks/a%2Fb");
    } finally {
      daemon.stop(0);
    }
  }
}
