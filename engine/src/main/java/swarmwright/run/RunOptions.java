package swarmwright.run;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import swarmwright.protocol.Option;

/** The options that say how a plan may be carried out. */
public final class RunOptions {
  /** How long a wait may go without progress. */
  public static final Option<Duration> WAIT_TIMEOUT = Option.seconds("wait_timeout", 1).orElse(120);

  public static final Option<List<String>> NODES = Option.textList("nodes").orElse(List.of());
  public static final Option<String> MANAGER_HOST = Option.text("manager_host");
  public static final Option<String> UNLOCK_KEY = Option.text("unlock_key").secret();

  static final String USUAL_STATE_DIR = "/var/lib/swarmwright";
  public static final Option<Path> STATE_DIR = Option.path("state_dir").orElse(USUAL_STATE_DIR);

  private RunOptions() {}
}
