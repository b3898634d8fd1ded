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

  /** The same daemon, with {@code observer} told of each call first. It stops one by throwing. */
  public Docker observedBy(Consumer<Call> observer) {
    return new Docker(api.observedBy(observer), connection);
  }

  /** The same daemon, with {@code pulse} run each second that a call blocks, as a stop can. */
  public Docker pulsing(Runnable pulse) {
    return new Docker(api.pulsing(pulse), connection);
  }

  public Connection connection() {
    return connection;
  }

  public Info info() {
    return Info.of(api.get("/info"));
  }

  /** The x of the API version 1.x that is spoken. */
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
