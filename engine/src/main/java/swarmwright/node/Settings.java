package swarmwright.node;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import swarmwright.address.Subnet;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Pool;
import swarmwright.plan.Obstacles;
import swarmwright.protocol.Args;
import swarmwright.protocol.Option;

/** The settings that the ingress network and the gateway bridge have in common. */
public final class Settings {
  public static final Option<Boolean> FORCE = Option.flag("force").orElse(false);

  private static final Option<String> SUBNET = Option.text("subnet");
  private static final Option<String> GATEWAY = Option.text("gateway");
  private static final Option<Integer> MTU = Option.integer("mtu");
  private static final Option<Map<String, String>> DRIVER_OPTIONS =
      Option.textMap("driver_options").orElse(Map.of());
  private static final Option<List<String>> REMOVE_DRIVER_OPTIONS =
      Option.textList("remove_driver_options").orElse(List.of());

  public static final List<Option<?>> OPTIONS =
      List.of(
          SUBNET,
          GATEWAY,
          MTU,
          DRIVER_OPTIONS,
          REMOVE_DRIVER_OPTIONS,
          FORCE,
          AddressGuard.RESERVED_SUBNETS);

  private Settings() {}

  /** {@code base} with the request's settings. What the request leaves out is kept. */
  public static NetworkSpec apply(Args args, NetworkSpec base, Obstacles obstacles) {
    Map<String, String> options = new TreeMap<>(base.options());
    args.get(REMOVE_DRIVER_OPTIONS).forEach(options::remove);
    options.putAll(args.get(DRIVER_OPTIONS));
    args.find(MTU)
        .map(String::valueOf)
        .ifPresent(
            mtu -> {
              if (!args.get(DRIVER_OPTIONS).getOrDefault(NetworkSpec.MTU, mtu).equals(mtu)) {
                obstacles.add(
                    NodeCode.INVALID_MTU, "mtu and driver_options give different MTUs. Keep one");
              }
              options.put(NetworkSpec.MTU, mtu);
            });
    return base.with(base.name(), pools(args, base, obstacles), options, base.labels());
  }

  private static List<Pool> pools(Args args, NetworkSpec base, Obstacles obstacles) {
    Optional<Pool> present = base.firstPool();
    Optional<Pool> pool = present;
    try {
      Optional<Subnet> wanted = args.find(SUBNET).map(Subnet::parse);
      if (wanted.isPresent() && !wanted.get().isIpv4()) {
        throw new IllegalArgumentException(
            wanted.get() + " is IPv6, and the routing mesh is IPv4 only");
      }
      if (wanted.isPresent()
          && !wanted.equals(present.flatMap(old -> Subnet.around(old.subnet())))) {
        String gateway = present.map(Pool::gateway).filter(wanted.get()::hasHost).orElse("");
        pool = Optional.of(new Pool(wanted.get().toString(), "", gateway, Map.of()));
      }
    } catch (IllegalArgumentException e) {
      obstacles.add(NodeCode.INVALID_SUBNET, "The subnet " + e.getMessage());
      return base.pools();
    }
    Optional<String> gateway = args.find(GATEWAY).map(typed -> Subnet.address(typed).orElse(typed));
    if (gateway.isPresent() && pool.isEmpty()) {
      obstacles.add(NodeCode.INVALID_GATEWAY, "A gateway needs a subnet. Set subnet too");
    }
    Optional<Pool> first =
        pool.map(
            each ->
                new Pool(
                    each.subnet(),
                    each.ipRange(),
                    gateway.orElse(each.gateway()),
                    each.auxAddresses()));
    return first.equals(present)
        ? base.pools()
        : Stream.concat(
                first.stream(),
                base.pools().stream().filter(other -> !present.equals(Optional.of(other))))
            .toList();
  }

  /** One side of a diff. */
  public static Map<String, Object> describe(Optional<NetworkSpec> network) {
    Map<String, Object> shown =
        new TreeMap<>(Map.of("state", network.isPresent() ? "present" : "absent"));
    network.ifPresent(
        spec -> {
          Map<String, String> options = new TreeMap<>(spec.options());
          Optional.ofNullable(options.remove(NetworkSpec.MTU))
              .ifPresent(
                  mtu -> shown.put("mtu", mtu.matches("\\d{1,9}") ? Integer.valueOf(mtu) : mtu));
          if (spec.ingress()) {
            shown.put("encrypted", options.remove("encrypted") != null);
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

  /** A network in a few words, for a plan. */
  public static String brief(NetworkSpec spec) {
    return spec.name()
        + " ("
        + spec.firstPool().map(Pool::subnet).orElse("a subnet that Docker picks")
        + ")";
  }
}
