package swarmwright.run;

import static swarmwright.protocol.ErrorCode.INVALID_SETTING;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import swarmwright.observe.BridgeSurveyor;
import swarmwright.observe.DaemonSurveyor;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.protocol.Spelling;

/** The options that say how a plan may be carried out. */
public final class RunOptions {
  /** How long a wait may go without progress. */
  public static final Option<Duration> WAIT_TIMEOUT = Option.seconds("wait_timeout", 1).orElse(120);

  public static final Option<List<String>> NODES = Option.textList("nodes").orElse(List.of());
  public static final Option<String> MANAGER_HOST = Option.text("manager_host");
  public static final Option<List<String>> RESTART_COMMAND =
      Option.argv("restart_command").orElse(BridgeSurveyor.SYSTEMD);
  public static final Option<String> UNLOCK_KEY = Option.text("unlock_key").secret();
  public static final Option<Path> DAEMON_CONFIG =
      Option.path("daemon_config").orElse(DaemonSurveyor.USUAL_FILE);

  /** In restart_command and daemon_config, it stands for each node's own. */
  public static final String HOSTNAME = "{hostname}";

  static final String USUAL_STATE_DIR = "/var/lib/swarmwright";
  public static final Option<Path> STATE_DIR = Option.path("state_dir").orElse(USUAL_STATE_DIR);

  private RunOptions() {}

  public static List<String> restartCommand(Args args, String hostname) {
    return args.get(RESTART_COMMAND).stream().map(word -> fill(word, hostname)).toList();
  }

  public static Path daemonConfig(Args args, String hostname) {
    return Path.of(fill(args.get(DAEMON_CONFIG).toString(), hostname));
  }

  /** A node chooses its own name, and must not choose a command's options or a folder with it. */
  private static String fill(String text, String hostname) {
    if (text.contains(HOSTNAME) && !hostname.matches("\\w[\\w.-]*")) {
      throw new Failure(
          INVALID_SETTING,
          "The hostname " + Spelling.quote(hostname) + " cannot stand for " + HOSTNAME + ".");
    }
    return text.replace(HOSTNAME, hostname);
  }
}
