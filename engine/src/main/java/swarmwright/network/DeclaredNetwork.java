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
import static swarmwright.protocol.ErrorCode.INVALID_SETTING;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Pool;
import swarmwright.plan.Obstacles;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;
import swarmwright.services.SavedContainer;

/** What a task asks of one network, and the network that this gives when one must be created. */
public record DeclaredNetwork(Args args, List<Pool> pools, Addressing addressing)
    implements DesiredNetwork {
  static final String OVERLAY = "overlay";
  static final String BRIDGE = "bridge";
  static final String SWARM = "swarm";
  static final String CONFIG_ONLY_DRIVER = "null";

  /** The driver options that decide what a network is connected to, and who can reach it. */
  private static final Pattern GUARDING =
      Pattern.compile(
          NetworkSpec.ENCRYPTED
              + "|parent|macvlan_mode|ipvlan_(mode|flag)|com\\.docker\\.network\\.bridge\\.(enable_icc|host_binding_ipv4)");

  public static DeclaredNetwork of(Args args) {
    List<Pool> pools = args.find(IPAM_CONFIG).orElse(List.of()).stream().map(Pools::read).toList();
    if (pools.stream().noneMatch(pool -> pool.subnet().equalsIgnoreCase(AUTO))) {
      return new DeclaredNetwork(args, pools, pools.isEmpty() ? Addressing.KEPT : Addressing.NAMED);
    }
    if (pools.size() > 1 || Pools.fields(pools.get(0)).size() > 1) {
      throw new Failure(
          INVALID_SETTING,
          "With subnet: auto, ipam_config of "
              + args.get(NAME)
              + " takes nothing else. Nothing was changed.");
    }
    return new DeclaredNetwork(args, List.of(), Addressing.AUTO);
  }

  @Override
  public DeclaredNetwork at(NetworkSpec target) {
    return new DeclaredNetwork(args, target.pools(), Addressing.NAMED);
  }

  public boolean namesMtu() {
    return options().containsKey(NetworkSpec.MTU);
  }

  /**
   * Pools that the daemon already reports are not parsed, which saves a tenth of an unchanged run.
   */
  public void checkSyntax(Optional<NetworkSpec> existing) {
    pools.stream()
        .filter(pool -> existing.filter(network -> Pools.isShownBy(pool, network)).isEmpty())
        .forEach(Pools::checkSyntax);
  }

  @Override
  public boolean isMetBy(Optional<NetworkSpec> current) {
    return current
        .map(spec -> isPresent() && Differences.between(this, spec).isEmpty())
        .orElse(!isPresent());
  }

  /** For a gateway bridge and for unfinished work, which keep what the task leaves out. */
  @Override
  public Optional<NetworkSpec> target(Optional<NetworkSpec> current, Obstacles obstacles) {
    return target(current, true, List.of(), obstacles);
  }

  /**
   * A network that the swarm relies on keeps what the task leaves out. Any other keeps only its
   * kind and its addressing.
   */
  Optional<NetworkSpec> target(
      Optional<NetworkSpec> current,
      boolean isUsed,
      List<SavedContainer> arriving,
      Obstacles obstacles) {
    if (!isPresent()) {
      return Optional.empty();
    }
    NetworkSpec kind = kind(current);
    obstacles.addIf(
        kind.name().equals(Network.GWBRIDGE) && (kind.isSwarmScoped() || !kind.isBridge()),
        INVALID_SETTING,
        "A swarm needs it to be a local bridge");
    if (current.isEmpty()) {
      return Optional.of(applyTo(kind));
    }
    NetworkSpec old = current.get().definition();
    boolean keepsAll = isUsed || (old.ingress() && kind.ingress());
    return Optional.of(applyTo(keepsAll ? old : reset(old, kind, !arriving.isEmpty())));
  }

  public String name() {
    return args.get(NAME);
  }

  public boolean isPresent() {
    return args.get(STATE) == NetworkOptions.State.PRESENT;
  }

  public boolean isForced() {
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
   * Returns to the defaults, but keeps the subnets and protective options unless told otherwise.
   */
  private NetworkSpec reset(NetworkSpec old, NetworkSpec kind, boolean hasContainers) {
    boolean isAlike = old.driver().equals(kind.driver()) && args.find(CONFIG_FROM).isEmpty();
    boolean keepsPools =
        (isAlike || hasContainers)
            && args.find(CONFIG_FROM).isEmpty()
            && args.find(IPAM_DRIVER).orElse(old.ipamDriver()).equals(old.ipamDriver());
    boolean keepsGuards = isAlike && !isForced();
    boolean keepsIpv6 =
        keepsPools
            && old.enableIpv6()
            && (pools.isEmpty() || pools.stream().anyMatch(Pool::isIpv6));
    Map<String, String> guards = new TreeMap<>(old.options());
    guards.keySet().removeIf(key -> !keepsGuards || !GUARDING.matcher(key).matches());
    return new NetworkSpec(
        kind.name(),
        kind.driver(),
        kind.scope(),
        kind.ingress(),
        keepsGuards && old.internal(),
        old.attachable() && old.isSwarmScoped() && hasContainers,
        !(keepsIpv6 && keepsGuards && pools.stream().allMatch(Pool::isIpv6)) || old.enableIpv4(),
        keepsIpv6,
        !keepsIpv6,
        kind.configOnly(),
        keepsGuards && pools.isEmpty() ? old.configFrom() : "",
        keepsPools ? old.ipamDriver() : kind.ipamDriver(),
        keepsPools && keepsGuards ? old.ipamOptions() : Map.of(),
        keepsPools ? old.pools() : List.of(),
        guards,
        Map.of());
  }

  /** A network with no settings, of the kind that is asked for or that {@code old} is. */
  public NetworkSpec kind(Optional<NetworkSpec> old) {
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
    return NetworkSpec.blank(
        old.map(NetworkSpec::name).orElse(name()), driver, scope, ingress, configOnly);
  }

  private NetworkSpec applyTo(NetworkSpec base) {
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
        (base.ipv6Open() || options().containsKey(NetworkSpec.IPV6_OPTION))
            && args.find(ENABLE_IPV6).isEmpty(),
        args.find(CONFIG_ONLY).orElse(base.configOnly()),
        args.find(CONFIG_FROM).orElse(base.configFrom()),
        args.find(IPAM_DRIVER).orElse(base.ipamDriver()),
        args.find(IPAM_OPTIONS).orElse(base.ipamOptions()),
        Pools.over(
            pools(scope),
            isForced() && !pools.isEmpty()
                ? List.of()
                : base.pools().stream().filter(pool -> pool.isIpv6() ? ipv6 : ipv4).toList()),
        new DesiredSettings.Edit(options(), List.of()).applyTo(base.options()),
        new DesiredSettings.Edit(args.get(LABELS), List.of()).applyTo(base.labels()));
  }

  /** Settings that will not do what they seem to say. */
  public List<String> warnings(Optional<NetworkSpec> existing) {
    NetworkSpec kind = kind(existing);
    List<String> warnings = new ArrayList<>();
    if (!isPresent()) {
      return warnings;
    }
    if (kind.name().equals(Network.GWBRIDGE) && !args.get(NetworkOptions.CONNECTED).isEmpty()) {
      warnings.add(
          "Docker itself connects containers to "
              + Network.GWBRIDGE
              + ", so \"connected\" is ignored.");
    }
    if (!pools.isEmpty()
        && !isForced()
        && existing.filter(old -> old.configOnly() && old.pools().isEmpty()).isPresent()) {
      warnings.add(
          "Docker shows no pools for the config-only network "
              + name()
              + ", so ipam_config cannot be compared. To change it, set force: true.");
    }
    if (!(pools.isEmpty() && options().isEmpty())
        && !isForced()
        && existing.filter(NetworkSpec::hidesSettings).isPresent()) {
      warnings.add(
          "A swarm does not show the subnets or options of "
              + name()
              + ", so they cannot be compared. To change them, set force: true.");
    }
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
    if (kind.isOverlay() && options().getOrDefault("encrypted", "").matches("(?i)false|no|off|0")) {
      warnings.add(
          "Docker encrypts "
              + name()
              + " whatever the value of the driver option \"encrypted\". Leave it out for no"
              + " encryption.");
    }
    return warnings;
  }
}
