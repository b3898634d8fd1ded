package swarmwright.docker;

import com.github.dockerjava.httpclient5.ApacheDockerHttpClient;
import com.github.dockerjava.transport.DockerHttpClient;
import com.github.dockerjava.transport.DockerHttpClient.Request;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import swarmwright.host.Background;
import swarmwright.host.Ssh;
import swarmwright.protocol.Failure;

/** Picks the transport for an address. */
public final class Transports {
  private static final int PLAIN_PORT = 2375;
  private static final int TLS_PORT = 2376;

  private Transports() {}

  public static DockerHttpClient dial(Connection connection) {
    DaemonAddress address = DaemonAddress.parse(connection.host());
    try {
      DockerHttpClient transport =
          switch (address.scheme()) {
            case UNIX -> unix(Path.of(address.path()));
            case TCP, HTTPS -> tcp(connection, address);
            case SSH -> ssh(connection, address);
          };
      return new DeadlineClient(transport, connection.host(), connection.timeout());
    } catch (IOException e) {
      throw DockerException.noAnswer(
          connection.host(),
          "no socket can be made in the temporary directory (" + e.getMessage() + ")");
    }
  }

  private static DockerHttpClient unix(Path socket) {
    return new ApacheDockerHttpClient.Builder()
        .dockerHost(URI.create("unix://" + socket.toUri().getRawPath()))
        // Never used. Without one, the transport loads the system's certificates at every start.
        .sslConfig(() -> new SSLContext(null, null, "none") {})
        .build();
  }

  private static DockerHttpClient tcp(Connection connection, DaemonAddress address)
      throws IOException {
    Optional<Tls> tls = Tls.of(connection, address, System.getenv());
    String host = address.host();
    int port = address.portOr(tls.isPresent() ? TLS_PORT : PLAIN_PORT);
    Relay.Carrier carrier =
        (requests, replies) -> {
          try (Socket plain = new Socket()) {
            plain.setTcpNoDelay(true);
            plain.connect(
                new InetSocketAddress(host, port),
                (int) Math.min(Integer.MAX_VALUE, connection.timeout().toMillis()));
            exchange(tls.isPresent() ? tls.get().secure(plain, host) : plain, requests, replies);
          } catch (UnknownHostException e) {
            throw DockerException.noAnswer(connection.host(), "its name does not resolve");
          } catch (IOException e) {
            Optional<Failure> refusal =
                e instanceof SSLException error
                    ? tls.flatMap(settings -> settings.explain(error))
                    : Optional.empty();
            throw refusal.orElseGet(
                () -> DockerException.noAnswer(connection.host(), String.valueOf(e.getMessage())));
          }
        };
    String authority = (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    return new Relay(
        carrier,
        request ->
            Request.builder()
                .from(request)
                .path(address.path() + request.path())
                .putHeader("Host", authority)
                .build(),
        Transports::unix);
  }

  private static void exchange(Socket daemon, InputStream requests, OutputStream replies)
      throws IOException {
    Background.start(
        () -> {
          requests.transferTo(daemon.getOutputStream());
          daemon.close();
        });
    daemon.getInputStream().transferTo(replies);
  }

  private static DockerHttpClient ssh(Connection connection, DaemonAddress address)
      throws IOException {
    Ssh ssh = new Ssh(address.user(), address.host(), address.port(), connection.timeout());
    List<String> command =
        address.path().isEmpty()
            ? List.of("docker", "system", "dial-stdio")
            : List.of("docker", "--host", "unix://" + address.path(), "system", "dial-stdio");
    Relay.Carrier carrier =
        (requests, replies) -> {
          try {
            ssh.pipe(command, requests, replies);
          } catch (IOException e) {
            throw DockerException.noAnswer(connection.host(), String.valueOf(e.getMessage()));
          }
        };
    return new Relay(carrier, UnaryOperator.identity(), Transports::unix);
  }
}
