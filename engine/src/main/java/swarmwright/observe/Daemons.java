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
 * @param others the addresses in the option {@code nodes}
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

  /** The daemon through which the cluster is read and changed. */
  public Docker manager() {
    return dial.apply(managerHost.orElse(own));
  }

  /** Returns a copy that has {@code host} as its node, and the same manager. */
  Daemons at(String host) {
    return new Daemons(
        dial, host, Optional.of(managerHost.orElse(own)), hosts(), hostReader, mayStartContainers);
  }

  /** Lists every daemon's address, starting with {@code docker_host}. */
  public List<String> hosts() {
    return Stream.concat(Stream.of(own), others.stream()).distinct().toList();
  }

  public Daemons through(UnaryOperator<Docker> wrapper) {
    return new Daemons(
        dial.andThen(wrapper), own, managerHost, others, hostReader, mayStartContainers);
  }

  /** Returns a copy that starts no containers, for a request that must change nothing. */
  public Daemons readOnly() {
    return new Daemons(dial, own, managerHost, others, hostReader, false);
  }

  /**
   * Reads each daemon. Unless {@code all} is set, one in {@code nodes} that does not answer is
   * skipped.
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
