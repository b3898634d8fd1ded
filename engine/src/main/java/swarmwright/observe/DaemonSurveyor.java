package swarmwright.observe;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.docker.DaemonAddresses;
import swarmwright.docker.DaemonFile;
import swarmwright.docker.DaemonSettings;
import swarmwright.docker.Docker;
import swarmwright.platform.DaemonProcess;
import swarmwright.protocol.Failure;
import swarmwright.swarm.DaemonSurvey;

/** Reads a daemon's configuration file, and how the daemon was started. */
public final class DaemonSurveyor {
  public static final String USUAL_FILE = "/etc/docker/daemon.json";
  private static final int API_WITH_DEFAULT_OPTIONS = 43;

  private DaemonSurveyor() {}

  /** For a remote daemon, the caller is trusted that {@code path} leads to the daemon's file. */
  public static DaemonSurvey survey(Docker docker, Path path, boolean isHere) {
    Optional<Map<String, String>> flags = isHere ? DaemonProcess.flags() : Optional.empty();
    Optional<String> used = flags.map(given -> given.getOrDefault("config-file", USUAL_FILE));
    DaemonFile file = new DaemonFile(path);
    DaemonSettings settings = DaemonSettings.NONE;
    DaemonAddresses addresses = DaemonAddresses.NONE;
    boolean namesBridge = flags.filter(given -> given.containsKey("bridge")).isPresent();
    Optional<String> problem = Optional.empty();
    if (!isHere && path.equals(Path.of(USUAL_FILE))) {
      problem =
          Optional.of(
              "The daemon at "
                  + docker.connection().host()
                  + " does not read this machine's "
                  + path
                  + ". Use the playbook renumber, or set daemon_config to a path that leads to its"
                  + " file");
    } else if (used.isPresent() && !isSame(Path.of(used.get()), path)) {
      problem =
          Optional.of("The daemon reads " + used.get() + ", not " + path + ". Set daemon_config");
    } else {
      try {
        settings = file.read();
        addresses = file.addresses();
        namesBridge |= file.namesBridge();
        problem =
            file.isWritable()
                ? Optional.empty()
                : Optional.of("This user cannot write " + path + ". Use become");
      } catch (Failure e) {
        problem = Optional.of(e.getMessage());
      }
    }
    return new DaemonSurvey(
        path.toString(),
        settings,
        problem,
        List.copyOf(flags.orElse(Map.of()).keySet()),
        docker.apiMinor() >= API_WITH_DEFAULT_OPTIONS,
        addresses,
        namesBridge);
  }

  /** The addresses in the file that the daemon reads, if it runs on this machine. */
  static DaemonAddresses addressesHere(Docker docker) {
    Path path =
        Path.of(DaemonProcess.flags().orElse(Map.of()).getOrDefault("config-file", USUAL_FILE));
    return survey(docker, path, true).addresses();
  }

  private static boolean isSame(Path first, Path other) {
    try {
      return Files.isSameFile(first, other);
    } catch (IOException missing) {
      return false;
    }
  }
}
