package swarmwright.docker;

import com.github.dockerjava.transport.DockerHttpClient;
import java.util.function.Consumer;

/** One daemon. */
public final class Docker {
  private final Api api;
  private final Connection connection;

  private Docker(Api api, Connection connection) {
    this.api = api;
    this.connection = connection;
  }

  public static Docker open(DockerHttpClient client, Connection connection) {
    return new Docker(Api.negotiate(client, connection), connection);
  }

  /**
   * Returns a client that passes each call to {@code observer} first, which may throw to stop it.
   */
  public Docker observedBy(Consumer<Call> observer) {
    return new Docker(api.observedBy(observer), connection);
  }

  /** Returns a client that runs {@code pulse} every second while a call blocks. */
  public Docker pulsing(Runnable pulse) {
    return new Docker(api.pulsing(pulse), connection);
  }

  public Connection connection() {
    return connection;
  }

  public Info info() {
    return Info.of(api.get("/info"));
  }

  /** The minor number of the API version in use, such as 41 for 1.41. */
  public int apiMinor() {
    return api.minor();
  }

  public Networks networks() {
    return new Networks(api);
  }

  public Services services() {
    return new Services(api.atDaemonVersion());
  }

  public Nodes nodes() {
    return new Nodes(api.atDaemonVersion());
  }

  public Configs configs() {
    return new Configs(api.atDaemonVersion());
  }

  public Images images() {
    return new Images(api);
  }

  public Containers containers() {
    return new Containers(api);
  }

  public Swarm swarm() {
    return new Swarm(api.atDaemonVersion());
  }

  Api api() {
    return api;
  }
}
