package swarmwright.gwbridge;

import static swarmwright.protocol.ErrorCode.INVALID_SETTING;

import java.nio.file.Path;
import java.util.List;
import swarmwright.docker.DaemonFile;
import swarmwright.observe.DaemonSurveyor;
import swarmwright.plan.StepContext;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.protocol.Suggestions;

/** The options that say how a node's daemon is configured and restarted. */
public final class DaemonOptions {

  public static final Option<List<String>> RESTART_COMMAND =
      Option.argv("restart_command").orElse(BridgeSurveyor.SYSTEMD);

  public static final Option<Path> DAEMON_CONFIG =
      Option.path("daemon_config").orElse(DaemonSurveyor.USUAL_FILE);

  /** In restart_command and daemon_config, this is replaced by each node's hostname. */
  public static final String HOSTNAME = "{hostname}";

  private DaemonOptions() {}

  public static List<String> restartCommand(Args args, String hostname) {
    return args.get(RESTART_COMMAND).stream().map(word -> fill(word, hostname)).toList();
  }

  public static Path daemonConfig(Args args, String hostname) {
    return Path.of(fill(args.get(DAEMON_CONFIG).toString(), hostname));
  }

  /** A node chooses its hostname, which must not be able to inject an option or a path. */
  private static String fill(String text, String hostname) {
    if (text.contains(HOSTNAME) && !hostname.matches("\\w[\\w.-]*")) {
      throw new Failure(
          INVALID_SETTING,
          "The hostname " + Suggestions.quote(hostname) + " cannot stand for " + HOSTNAME + ".");
    }
    return text.replace(HOSTNAME, hostname);
  }

  static DaemonFile daemonFile(StepContext context) {
    return new DaemonFile(daemonConfig(context.args(), context.change().hostname()));
  }
}
