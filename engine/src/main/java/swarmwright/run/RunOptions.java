package swarmwright.run;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import swarmwright.observe.BridgeSurveyor;
import swarmwright.protocol.Option;

/** The options that say how a plan may be carried out. */
public final class RunOptions {
  /** How long a wait may go without progress. */
  public static final Option<Duration> WAIT_TIMEOUT = Option.seconds("wait_timeout", 1).orElse(120);

  /** The stages of one staged run share it, and with it the lock. */
  public static final Option<String> RUN_ID = Option.text("run_id");

  public static final Option<List<String>> NODES = Option.textList("nodes").orElse(List.of());
  public static final Option<String> MANAGER_HOST = Option.text("manager_host");
  public static final Option<List<String>> RESTART_COMMAND =
      Option.argv("restart_command").orElse(BridgeSurveyor.SYSTEMD);
  public static final Option<String> UNLOCK_KEY = Option.text("unlock_key").secret();
  public static final Option<String> JOIN_TOKEN = Option.text("join_token").secret();
  static final String USUAL_STATE_DIR = "/var/lib/swarmwright";
  public static final Option<Path> STATE_DIR = Option.path("state_dir").orElse(USUAL_STATE_DIR);

  /** The cluster's ingress network, or "none", for a worker that cannot ask a manager. */
  public static final Option<String> INGRESS_ID = Option.text("ingress_id");

  private RunOptions() {}
}
