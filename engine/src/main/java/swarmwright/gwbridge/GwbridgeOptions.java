package swarmwright.gwbridge;

import java.nio.file.Path;
import java.util.List;
import swarmwright.protocol.Option;

/** The options that say how a bridge may be rebuilt. */
public final class GwbridgeOptions {
  static final List<String> SYSTEMD = List.of("systemctl", "restart", "docker");

  static final Option<List<String>> RESTART_COMMAND =
      Option.argv("restart_command").orElse(SYSTEMD);
  static final Option<String> MANAGER_HOST = Option.text("manager_host");
  static final Option<String> UNLOCK_KEY = Option.text("unlock_key").secret();
  static final Option<Boolean> RESTART_CONTAINERS = Option.flag("restart_containers").orElse(false);
  static final Option<Boolean> ALLOW_DOWNTIME = Option.flag("allow_downtime").orElse(false);
  static final Option<Path> STATE_DIR = Option.path("state_dir").orElse("/var/lib/swarmwright");

  public static final List<Option<?>> REBUILD =
      List.of(
          RESTART_COMMAND, MANAGER_HOST, UNLOCK_KEY, RESTART_CONTAINERS, ALLOW_DOWNTIME, STATE_DIR);

  static final Option<Method> STRATEGY = Option.choice("strategy", Method.class).orElse("restart");
  static final Option<String> ADVERTISE_ADDR = Option.text("advertise_addr");
  static final Option<String> LISTEN_ADDR = Option.text("listen_addr");
  static final Option<String> DATA_PATH_ADDR = Option.text("data_path_addr");

  static final Option<Stage> STAGE = Option.choice("stage", Stage.class).orElse("all");
  static final Option<String> NODE_ID = Option.text("node_id");

  /** The cluster's ingress network, or "none", for a worker that cannot ask a manager. */
  static final Option<String> INGRESS_ID = Option.text("ingress_id");

  static final Option<String> JOIN_TOKEN = Option.text("join_token").secret();

  private GwbridgeOptions() {}
}
