package swarmwright.network;

import static swarmwright.network.NetworkOptions.ATTACHABLE;
import static swarmwright.network.NetworkOptions.CONFIG_FROM;
import static swarmwright.network.NetworkOptions.CONFIG_ONLY;
import static swarmwright.network.NetworkOptions.DRIVER;
import static swarmwright.network.NetworkOptions.DRIVER_OPTIONS;
import static swarmwright.network.NetworkOptions.ENABLE_IPV4;
import static swarmwright.network.NetworkOptions.ENABLE_IPV6;
import static swarmwright.network.NetworkOptions.FORCE;
import static swarmwright.network.NetworkOptions.INGRESS;
import static swarmwright.network.NetworkOptions.INTERNAL;
import static swarmwright.network.NetworkOptions.IPAM_CONFIG;
import static swarmwright.network.NetworkOptions.IPAM_DRIVER;
import static swarmwright.network.NetworkOptions.IPAM_OPTIONS;
import static swarmwright.network.NetworkOptions.LABELS;
import static swarmwright.network.NetworkOptions.NAME;
import static swarmwright.network.NetworkOptions.SCOPE;
import static swarmwright.network.NetworkOptions.STATE;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Pool;
import swarmwright.protocol.Args;

/** What a task asks of one network, and the network that this gives when one must be created. */
record NetworkWish(Args args, List<Pool> pools) {
  static final String OVERLAY = "overlay";
  static final String BRIDGE = "bridge";
  static final String SWARM = "swarm";
  static final String CONFIG_ONLY_DRIVER = "null";

  static NetworkWish of(Args args) {
    return new NetworkWish(
        args, args.find(IPAM_CONFIG).orElse(List.of()).stream().map(Pools::read).toList());
  }

  void checkSyntax() {
    pools.forEach(Pools::checkSyntax);
  }

  String name() {
    return args.get(NAME);
  }

  boolean isPresent() {
    return args.get(STATE) == NetworkOptions.State.PRESENT;
  }

  boolean isForced() {
    return args.get(FORCE);
  }

  /** Whether {@code ingress: true} was put under driver_options, where Docker would ignore it. */
  boolean misplacesIngress() {
    return args.get(DRIVER_OPTIONS).getOrDefault("ingress", "").strip().matches("(?i)true|yes|on|1")
        && args.find(DRIVER).orElse(OVERLAY).equals(OVERLAY);
  }

  Optional<Boolean> ingress() {
    return args.find(INGRESS).or(() -> misplacesIngress() ? Optional.of(true) : Optional.empty());
  }

  Optional<String> driver() {
    return args.find(CONFIG_ONLY).orElse(false)
        ? Optional.of(CONFIG_ONLY_DRIVER)
        : args.find(DRIVER);
  }

  Map<String, String> options() {
    Map<String, String> options = new LinkedHashMap<>(args.get(DRIVER_OPTIONS));
    if (misplacesIngress()) {
      options.remove("ingress");
    }
    return options;
  }

  /** Docker reports a global overlay as a swarm one. */
  Optional<String> scope(String driver) {
    return args.find(SCOPE)
        .map(
            scope ->
                scope == NetworkOptions.Scope.GLOBAL && driver.equals(OVERLAY)
                    ? SWARM
                    : scope.name().toLowerCase(Locale.ROOT));
  }

  /** A swarm does not store auxiliary addresses, so asking for them could never be satisfied. */
  List<Pool> pools(String scope) {
    return scope.equals(SWARM) ? pools.stream().map(Pools::withoutAuxAddresses).toList() : pools;
  }

  /**
   * The network to create in place of {@code old}. Its kind stays; other settings that were left
   * out get Docker's defaults, but for the addressing that {@code guests} need.
   */
  NetworkSpec replacing(Optional<NetworkSpec> old, Guests guests) {
    NetworkSpec blank = kind(old);
    if (old.isEmpty()) {
      return over(blank);
    }
    NetworkSpec was = old.get();
    boolean keepsPools = guests.haveFixedAddresses() && args.find(CONFIG_FROM).isEmpty();
    return over(
        new NetworkSpec(
            blank.name(),
            blank.driver(),
            blank.scope(),
            blank.ingress(),
            false,
            was.attachable() && was.isSwarmScoped() && !guests.arriving().isEmpty(),
            true,
            keepsPools && was.enableIpv6(),
            blank.configOnly(),
            "",
            blank.ipamDriver(),
            Map.of(),
            keepsPools ? was.pools() : List.of(),
            Map.of(),
            Map.of()));
  }

  /** The given settings laid over {@code old}, for networks that a swarm relies on. */
  NetworkSpec amending(Optional<NetworkSpec> old) {
    return over(
        old.filter(was -> !was.driver().isEmpty())
            .map(NetworkSpec::withoutVxlanIds)
            .orElseGet(() -> kind(old)));
  }

  /** A network with no settings, of the kind that is asked for or that {@code old} is. */
  NetworkSpec kind(Optional<NetworkSpec> old) {
    boolean ingress = ingress().orElse(old.filter(NetworkSpec::ingress).isPresent());
    boolean configOnly =
        args.find(CONFIG_ONLY)
            .orElse(driver().isEmpty() && old.filter(NetworkSpec::configOnly).isPresent());
    // Only an overlay that was never allocated has no driver.
    Optional<String> oldDriver =
        old.filter(was -> configOnly || !was.configOnly())
            .map(was -> was.driver().isEmpty() ? OVERLAY : was.driver());
    String driver = driver().orElse(ingress ? OVERLAY : oldDriver.orElse(BRIDGE));
    String usualScope = driver.equals(OVERLAY) ? SWARM : "";
    String scope =
        scope(driver)
            .orElse(
                old.filter(was -> was.driver().equals(driver))
                    .map(NetworkSpec::scope)
                    .orElse(usualScope));
    return new NetworkSpec(
        old.map(NetworkSpec::name).orElse(name()),
        driver,
        scope,
        ingress,
        false,
        false,
        true,
        false,
        configOnly,
        "",
        "default",
        Map.of(),
        List.of(),
        Map.of(),
        Map.of());
  }

  private NetworkSpec over(NetworkSpec base) {
    String driver = driver().orElse(base.driver());
    String scope = scope(driver).orElse(base.scope());
    boolean ipv4 = args.find(ENABLE_IPV4).orElse(base.enableIpv4());
    boolean ipv6 = args.find(ENABLE_IPV6).orElse(base.enableIpv6());
    return new NetworkSpec(
        base.name(),
        driver,
        scope,
        ingress().orElse(base.ingress()),
        args.find(INTERNAL).orElse(base.internal()),
        args.find(ATTACHABLE).orElse(base.attachable()),
        ipv4,
        ipv6,
        args.find(CONFIG_ONLY).orElse(base.configOnly()),
        args.find(CONFIG_FROM).orElse(base.configFrom()),
        args.find(IPAM_DRIVER).orElse(base.ipamDriver()),
        args.find(IPAM_OPTIONS).orElse(base.ipamOptions()),
        pools.isEmpty()
            ? base.pools().stream().filter(pool -> Pools.isIpv6(pool) ? ipv6 : ipv4).toList()
            : pools(scope).stream().map(Pools::inLowerCase).toList(),
        merged(base.options(), options()),
        merged(base.labels(), args.get(LABELS)));
  }

  private static Map<String, String> merged(Map<String, String> kept, Map<String, String> given) {
    Map<String, String> all = new TreeMap<>(kept);
    all.putAll(given);
    return all;
  }

  /** Settings that will not do what they seem to say. */
  List<String> warnings(NetworkSpec kind) {
    List<String> warnings = new ArrayList<>();
    if (misplacesIngress()) {
      warnings.add(
          "\"ingress\" is not a driver option. The option that is meant is `ingress: true`, beside"
              + " `name`.");
    }
    if (!pools(kind.scope()).equals(pools)) {
      warnings.add(
          "A swarm does not store aux_addresses, so those of "
              + name()
              + " are not reserved. Use iprange instead.");
    }
    if (kind.driver().equals(OVERLAY)
        && options().getOrDefault("encrypted", "").matches("(?i)false|no|off|0")) {
      warnings.add(
          "Docker encrypts "
              + name()
              + " whatever the value of the driver option \"encrypted\". Leave it out for no"
              + " encryption.");
    }
    return warnings;
  }
}
