package swarmwright.docker;

import com.github.dockerjava.httpclient5.ApacheDockerHttpClient;
import com.github.dockerjava.transport.DockerHttpClient;
import java.net.URI;
import swarmwright.protocol.Failure;
import swarmwright.protocol.RequestCode;
import swarmwright.protocol.Spelling;

/** Picks the transport for an address. */
public final class Transports {
  private Transports() {}

  public static DockerHttpClient dial(Connection connection) {
    if (connection.args().get(Connection.TLS) || connection.args().get(Connection.VALIDATE_CERTS)) {
      throw new Failure(RequestCode.INVALID_OPTION, "TLS connections are not supported.");
    }
    return new DeadlineClient(
        new ApacheDockerHttpClient.Builder()
            .dockerHost(address(connection.host()))
            .connectionTimeout(connection.timeout())
            .responseTimeout(connection.timeout())
            .build(),
        connection.host(),
        connection.timeout());
  }

  private static URI address(String host) {
    if (!host.matches("unix:///[\\w./@-]+|tcp://[\\w.-]+:\\d+")) {
      throw new Failure(
          RequestCode.INVALID_OPTION,
          Spelling.quote(host)
              + " is not a daemon's address. Use unix:///path or tcp://host:port.");
    }
    return URI.create(host);
  }
}
