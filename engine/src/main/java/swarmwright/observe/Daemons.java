package swarmwright.observe;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import swarmwright.docker.Docker;
import swarmwright.docker.DockerException;

/**
 * The daemons that a run can reach.
 *
 * @param own the address at {@code docker_host}
 * @param others those in {@code nodes}
 * @param mayStartContainers false in check mode
 */
public record Daemons(
    Function<String, Docker> dial,
    String own,
    Optional<String> managerHost,
    List<String> others,
    HostReader hostReader,
    boolean mayStartContainers) {
  public Docker node() {
    return dial.apply(own);
  }

  /** The one through which the cluster is reached, if any can be. */
  public Docker manager() {
    return dial.apply(managerHost.orElse(own));
  }

  /** With another of them as the node, and the same manager. */
  Daemons at(String host) {
    return new Daemons(
        dial, host, Optional.of(managerHost.orElse(own)), hosts(), hostReader, mayStartContainers);
  }

  /** Its own first. */
  public List<String> hosts() {
    return Stream.concat(Stream.of(own), others.stream()).distinct().toList();
  }

  public Daemons through(UnaryOperator<Docker> wrapper) {
    return new Daemons(
        dial.andThen(wrapper), own, managerHost, others, hostReader, mayStartContainers);
  }

  /** For a request that promises to change nothing. */
  public Daemons readOnly() {
    return new Daemons(dial, own, managerHost, others, hostReader, false);
  }

  /**
   * Reads each daemon. Unless {@code all} must answer, one of the others that does not is left out.
   */
  public <T> List<T> readEach(boolean all, Function<Docker, T> reading) {
    List<T> read = new ArrayList<>();
    for (String host : hosts()) {
      try {
        read.add(reading.apply(dial.apply(host)));
      } catch (DockerException e) {
        if (all || host.equals(own) || !e.isTransient()) {
          throw e;
        }
      }
    }
    return read;
  }
}
