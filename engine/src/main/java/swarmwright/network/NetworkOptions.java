package swarmwright.network;

import java.util.List;
import java.util.Map;
import swarmwright.docker.NetworkSpec;
import swarmwright.protocol.Args;
import swarmwright.protocol.Option;
import swarmwright.services.Strategy;

/** The options that describe one network. */
public final class NetworkOptions {
  enum State {
    PRESENT,
    ABSENT
  }

  enum Scope {
    LOCAL,
    GLOBAL,
    SWARM
  }

  static final Option<String> SUBNET = Option.text("subnet");
  static final Option<String> IP_RANGE = Option.text("iprange");
  static final Option<String> GATEWAY = Option.text("gateway");
  static final Option<Map<String, String>> AUX_ADDRESSES = Option.textMap("aux_addresses");

  static final Option<String> NAME = Option.text("name").aliases("network_name").required();
  static final Option<State> STATE = Option.choice("state", State.class).orElse("present");
  static final Option<String> DRIVER = Option.text("driver");
  static final Option<Map<String, String>> DRIVER_OPTIONS =
      Option.textMap("driver_options", NetworkSpec.ENCRYPTED).orElse(Map.of());
  public static final Option<List<String>> CONNECTED =
      Option.textList("connected").aliases("containers").orElse(List.of());
  static final Option<Boolean> APPENDS =
      Option.flag("appends").aliases("incremental").orElse(false);
  static final Option<Boolean> FORCE = Option.flag("force").orElse(false);
  static final Option<String> IPAM_DRIVER = Option.text("ipam_driver");
  static final Option<Map<String, String>> IPAM_OPTIONS = Option.textMap("ipam_driver_options");
  static final Option<List<Args>> IPAM_CONFIG =
      Option.groups("ipam_config", List.of(SUBNET, IP_RANGE, GATEWAY, AUX_ADDRESSES));
  static final Option<Boolean> ENABLE_IPV4 = Option.flag("enable_ipv4");
  static final Option<Boolean> ENABLE_IPV6 = Option.flag("enable_ipv6");
  static final Option<Boolean> INTERNAL = Option.flag("internal");
  static final Option<Boolean> INGRESS = Option.flag("ingress");
  static final Option<Boolean> ATTACHABLE = Option.flag("attachable");
  static final Option<Scope> SCOPE = Option.choice("scope", Scope.class);
  static final Option<Map<String, String>> LABELS = Option.textMap("labels").orElse(Map.of());
  static final Option<Boolean> CONFIG_ONLY = Option.flag("config_only");
  static final Option<String> CONFIG_FROM = Option.text("config_from");
  public static final Option<Strategy> STRATEGY =
      Option.choice("strategy", Strategy.class).orElse("refuse");

  public static final List<Option<?>> ALL =
      List.of(
          NAME,
          STATE,
          DRIVER,
          DRIVER_OPTIONS,
          CONNECTED,
          APPENDS,
          FORCE,
          IPAM_DRIVER,
          IPAM_OPTIONS,
          IPAM_CONFIG,
          ENABLE_IPV4,
          ENABLE_IPV6,
          INTERNAL,
          INGRESS,
          ATTACHABLE,
          SCOPE,
          LABELS,
          CONFIG_ONLY,
          CONFIG_FROM,
          STRATEGY);

  private NetworkOptions() {}
}
