package swarmwright.docker;

import com.github.dockerjava.transport.DockerHttpClient;

/** Opens the transport to a daemon. Tests put a simulated swarm here. */
@FunctionalInterface
public interface Dialer {
  DockerHttpClient dial(Connection connection);
}
