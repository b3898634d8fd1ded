package swarmwright.nodes;

import java.util.List;
import swarmwright.docker.Availability;
import swarmwright.docker.Role;
import swarmwright.docker.Swarm;
import swarmwright.protocol.Args;
import swarmwright.protocol.Option;
import swarmwright.safety.Accept;

/** The options of {@code swarm_member}. */
public final class MemberOptions {
  public enum State {
    INITIALIZED,
    JOINED,
    LEFT
  }

  public static final Option<State> STATE = Option.choice("state", State.class).orElse("joined");
  public static final Option<List<String>> REMOTE_ADDRS =
      Option.textList("remote_addrs").orElse(List.of());
  public static final Option<String> JOIN_TOKEN = Option.text("join_token").secret();
  public static final Option<Role> ROLE = Option.choice("role", Role.class);
  public static final Option<String> ADVERTISE_ADDR = Option.text("advertise_addr");
  public static final Option<String> LISTEN_ADDR = Option.text("listen_addr");
  public static final Option<String> DATA_PATH_ADDR = Option.text("data_path_addr");
  public static final Option<Integer> DATA_PATH_PORT = Option.integer("data_path_port");
  public static final Option<List<String>> ADDRESS_POOL =
      Option.textList("default_addr_pool").orElse(List.of());
  public static final Option<Integer> SUBNET_SIZE = Option.integer("subnet_size");
  public static final Option<Availability> AVAILABILITY =
      Option.choice("availability", Availability.class).orElse("active");
  public static final Option<String> MANAGER_HOST = Option.text("manager_host");
  public static final Option<String> NODE_ID = Option.text("node_id");
  public static final Option<String> UNLOCK_KEY = Option.text("unlock_key").secret();
  public static final Option<Boolean> REQUIRE_MESH = Option.flag("require_mesh").orElse(true);
  public static final Option<Boolean> FORCE = Option.flag("force").orElse(false);

  public static final List<Option<?>> ALL =
      List.of(
          STATE,
          REMOTE_ADDRS,
          JOIN_TOKEN,
          ROLE,
          ADVERTISE_ADDR,
          LISTEN_ADDR,
          DATA_PATH_ADDR,
          DATA_PATH_PORT,
          ADDRESS_POOL,
          SUBNET_SIZE,
          AVAILABILITY,
          MANAGER_HOST,
          NODE_ID,
          UNLOCK_KEY,
          REQUIRE_MESH,
          FORCE,
          Accept.OPTION);

  private MemberOptions() {}

  public static Swarm.Addresses addresses(Args args) {
    return new Swarm.Addresses(
        args.find(LISTEN_ADDR).orElse(""),
        args.find(ADVERTISE_ADDR).orElse(""),
        args.find(DATA_PATH_ADDR).orElse(""));
  }
}
