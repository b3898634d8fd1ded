package swarmwright.docker;

import com.github.dockerjava.httpclient5.ApacheDockerHttpClient;
import com.github.dockerjava.transport.DockerHttpClient;
import com.github.dockerjava.transport.DockerHttpClient.Response;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import swarmwright.platform.Background;
import swarmwright.platform.Ssh;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Request;

/** Picks the transport for an address. */
public final class Transports {
  private static final int PLAIN_PORT = 2375;
  private static final int TLS_PORT = 2376;
  // Never used. Without one, the transport loads the system's certificates at every start.
  private static final SSLContext NO_TLS = new SSLContext(null, null, "none") {};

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
    } catch (UnknownHostException e) {
      throw DockerException.noAnswer(connection.host(), "its name does not resolve");
    } catch (IOException e) {
      throw DockerException.noAnswer(
          connection.host(),
          "no socket can be made in the temporary directory (" + e.getMessage() + ")");
    }
  }

  private static DockerHttpClient unix(Path socket) {
    return new ApacheDockerHttpClient.Builder()
        .dockerHost(URI.create("unix://" + socket.toUri().getRawPath()))
        .sslConfig(() -> NO_TLS)
        .build();
  }

  private static DockerHttpClient tcp(Connection connection, DaemonAddress address)
      throws IOException {
    Optional<Tls> tls = Tls.of(connection, address, System.getenv());
    int port = address.portOr(tls.isPresent() ? TLS_PORT : PLAIN_PORT);
    // The transport is given an address, because a URI cannot hold a name with an underscore.
    InetSocketAddress daemon = new InetSocketAddress(InetAddress.getByName(address.host()), port);
    return new Addressed(
        tls.isPresent()
            ? secure(connection, tls.get(), address.host(), daemon)
            : plain(connection, daemon),
        authority(address.host(), port),
        address.path());
  }

  private static String authority(String host, int port) {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }

  private static DockerHttpClient plain(Connection connection, InetSocketAddress daemon) {
    // With an explicit context the transport would use TLS, so replace the unused default instead.
    SSLContext.setDefault(NO_TLS);
    return new ApacheDockerHttpClient.Builder()
        .dockerHost(
            URI.create(
                "tcp://" + authority(daemon.getAddress().getHostAddress(), daemon.getPort())))
        .connectionTimeout(Duration.ofMillis(connectMillis(connection)))
        .build();
  }

  private static int connectMillis(Connection connection) {
    return (int) Math.min(Integer.MAX_VALUE, connection.timeout().toMillis());
  }

  private static DockerHttpClient secure(
      Connection connection, Tls tls, String host, InetSocketAddress daemon) throws IOException {
    Relay.Carrier carrier =
        (requests, replies) -> {
          try (Socket plain = new Socket()) {
            plain.setTcpNoDelay(true);
            plain.connect(daemon, connectMillis(connection));
            exchange(tls.secure(plain, host), requests, replies);
          } catch (IOException e) {
            Optional<Failure> refusal =
                e instanceof SSLException error ? tls.explain(error) : Optional.empty();
            throw refusal.orElseGet(
                () -> DockerException.noAnswer(connection.host(), String.valueOf(e.getMessage())));
          }
        };
    return new Relay(carrier, Transports::unix);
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
    return new Relay(carrier, Transports::unix);
  }

  /** Gives each request the host and path prefix of the address, which a proxy may route by. */
  private record Addressed(DockerHttpClient transport, String authority, String prefix)
      implements DockerHttpClient {
    @Override
    public Response execute(Request request) {
      return transport.execute(
          Request.builder()
              .from(request)
              .path(prefix + request.path())
              .putHeader("Host", authority)
              .build());
    }

    @Override
    public void close() throws IOException {
      transport.close();
    }
  }
}
