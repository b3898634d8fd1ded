package swarmwright.modules;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import swarmwright.address.Subnet;
import swarmwright.docker.NetworkSpec;
import swarmwright.network.DesiredSettings;
import swarmwright.pipeline.Pipeline;
import swarmwright.protocol.Args;
import swarmwright.protocol.Option;
import swarmwright.run.RunOptions;
import swarmwright.run.Session;
import swarmwright.safety.Accept;

/**
 * The options that the ingress network and the gateway bridge have in common, and how a result
 * shows them.
 */
final class NetworkSettings {
  static final Option<Boolean> FORCE = Option.flag("force").orElse(false);
  private static final Option<String> SUBNET = Option.text("subnet");
  private static final Option<String> GATEWAY = Option.text("gateway");
  private static final Option<Integer> MTU = Option.integer("mtu");
  private static final Option<Map<String, String>> DRIVER_OPTIONS =
      Option.textMap("driver_options", NetworkSpec.ENCRYPTED).orElse(Map.of());
  private static final Option<List<String>> REMOVE_DRIVER_OPTIONS =
      Option.textList("remove_driver_options").orElse(List.of());
  static final List<Option<?>> OPTIONS =
      List.of(
          SUBNET,
          GATEWAY,
          MTU,
          DRIVER_OPTIONS,
          REMOVE_DRIVER_OPTIONS,
          FORCE,
          Pipeline.RESERVED,
          Pipeline.POOL,
          Accept.OPTION,
          RunOptions.WAIT_TIMEOUT);

  private NetworkSettings() {}

  static DesiredSettings desired(
      Args args,
      Optional<NetworkSpec> blank,
      Optional<String> name,
      Optional<Boolean> encrypted,
      DesiredSettings.Edit labels) {
    return new DesiredSettings(
        blank,
        name,
        args.find(SUBNET),
        args.find(GATEWAY),
        args.find(MTU),
        encrypted,
        new DesiredSettings.Edit(args.get(DRIVER_OPTIONS), args.get(REMOVE_DRIVER_OPTIONS)),
        labels);
  }

  static void report(
      Session session, String key, Optional<NetworkSpec> before, Optional<NetworkSpec> after) {
    session.result().put(key, describe(after));
    session.diff(describe(before), describe(after));
  }

  /** One side of a diff. */
  static Map<String, Object> describe(Optional<NetworkSpec> network) {
    Map<String, Object> shown =
        new TreeMap<>(Map.of("state", network.isPresent() ? "present" : "absent"));
    network.ifPresent(
        spec -> {
          Map<String, String> options = new TreeMap<>(spec.withoutVxlanIds().options());
          Optional.ofNullable(options.remove(NetworkSpec.MTU))
              .ifPresent(
                  mtu -> shown.put("mtu", mtu.matches("\\d{1,9}") ? Integer.valueOf(mtu) : mtu));
          if (spec.ingress()) {
            shown.put("encrypted", options.remove(NetworkSpec.ENCRYPTED) != null);
          }
          shown.putAll(
              Map.of("name", spec.name(), "driver_options", options, "labels", spec.labels()));
          spec.firstPool()
              .ifPresent(
                  pool -> {
                    shown.put("subnet", pool.subnet());
                    Subnet.around(pool.subnet())
                        .ifPresent(
                            subnet ->
                                shown.put(
                                    "gateway",
                                    pool.gateway().isEmpty()
                                        ? subnet.firstHost()
                                        : pool.gateway()));
                  });
        });
    return shown;
  }
}
