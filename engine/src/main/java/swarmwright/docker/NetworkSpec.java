package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import swarmwright.address.Subnet;
import swarmwright.json.Json;

/**
 * All that is needed to create a network. Journals store it, so its fields are a stored format.
 *
 * @param ipv6Open whether IPv6 is left to the daemon's default and the driver's options
 */
public record NetworkSpec(
    String name,
    String driver,
    String scope,
    boolean ingress,
    boolean internal,
    boolean attachable,
    boolean enableIpv4,
    boolean enableIpv6,
    boolean ipv6Open,
    boolean configOnly,
    String configFrom,
    String ipamDriver,
    Map<String, String> ipamOptions,
    List<Pool> pools,
    Map<String, String> options,
    Map<String, String> labels) {
  public static final String MTU = "com.docker.network.driver.mtu";

  public static final int USUAL_MTU = 1500;
  public static final String PLACEHOLDER = "swarmwright.reserved";

  /** An overlay is encrypted if it has this option, whatever the value. */
  public static final String ENCRYPTED = "encrypted";

  /** The allocator adds this option to every overlay. */
  public static final String VXLAN_IDS = "com.docker.network.driver.overlay.vxlanid_list";

  /**
   * These options do what the fields of the same meaning do. Docker drops one if it is sent the
   * field too.
   */
  public static final String IPV4_OPTION = "com.docker.network.enable_ipv4";

  public static final String IPV6_OPTION = "com.docker.network.enable_ipv6";

  public static NetworkSpec blank(String name, String driver, boolean ingress) {
    return blank(name, driver, driver.equals("overlay") ? "swarm" : "local", ingress, false);
  }

  public static NetworkSpec blank(
      String name, String driver, String scope, boolean ingress, boolean configOnly) {
    return new NetworkSpec(
        name,
        driver,
        scope,
        ingress,
        false,
        false,
        true,
        false,
        true,
        configOnly,
        "",
        "default",
        Map.of(),
        List.of(),
        Map.of(),
        Map.of());
  }

  static NetworkSpec of(JsonNode raw) {
    return new NetworkSpec(
        Json.text(raw, "/Name"),
        Json.text(raw, "/Driver"),
        Json.text(raw, "/Scope"),
        raw.path("Ingress").asBoolean(),
        raw.path("Internal").asBoolean(),
        raw.path("Attachable").asBoolean(),
        // A manager's copy of an overlay says false, though overlays always have IPv4.
        raw.path("EnableIPv4").asBoolean(true) || Json.text(raw, "/Scope").equals("swarm"),
        raw.path("EnableIPv6").asBoolean(),
        false,
        raw.path("ConfigOnly").asBoolean(),
        Json.text(raw, "/ConfigFrom/Network"),
        Json.text(raw, "/IPAM/Driver"),
        Json.textMap(raw.at("/IPAM/Options")),
        Json.each(raw.at("/IPAM/Config"), Pool::of),
        Json.textMap(raw.path("Options")),
        Json.textMap(raw.path("Labels")));
  }

  public NetworkSpec with(
      String name, List<Pool> pools, Map<String, String> options, Map<String, String> labels) {
    return new NetworkSpec(
        name,
        driver,
        scope,
        ingress,
        internal,
        attachable,
        enableIpv4,
        enableIpv6,
        ipv6Open,
        configOnly,
        configFrom,
        ipamDriver,
        ipamOptions,
        pools,
        options,
        labels);
  }

  /**
   * Returns the spec that would recreate this network. An unallocated network shows no driver,
   * options or pools. A network with config_from shows inherited settings, which Docker would
   * reject in a create request.
   */
  public NetworkSpec definition() {
    if (driver.isEmpty()) {
      return withoutSettings("overlay", "swarm", ingress, enableIpv6, "", labels);
    }
    if (!configFrom.isEmpty()) {
      return withoutSettings(driver, scope, false, false, configFrom, Map.of());
    }
    return withPools(pools.stream().map(Pool::withoutHostBits).toList()).withoutVxlanIds();
  }

  /** A spec with no pools or options, which leaves IPv6 to Docker unless it is enabled. */
  private NetworkSpec withoutSettings(
      String driver,
      String scope,
      boolean ingress,
      boolean enableIpv6,
      String configFrom,
      Map<String, String> labels) {
    return new NetworkSpec(
        name,
        driver,
        scope,
        ingress,
        internal,
        attachable,
        true,
        enableIpv6,
        !enableIpv6,
        false,
        configFrom,
        "default",
        Map.of(),
        List.of(),
        Map.of(),
        labels);
  }

  /** The MTU option, or 1500 if it is missing or invalid. */
  public int mtu() {
    String option = options.getOrDefault(MTU, "");
    return option.matches("[1-9]\\d{0,5}") ? Integer.parseInt(option) : USUAL_MTU;
  }

  public NetworkSpec withMtu(int mtu) {
    Map<String, String> all = new TreeMap<>(options);
    all.put(MTU, String.valueOf(mtu));
    return with(name, pools, all, labels);
  }

  public NetworkSpec withPools(List<Pool> pools) {
    return with(name, pools, options, labels);
  }

  /**
   * Maps an address in one of the pools to the same offset in the matching pool of {@code next}.
   */
  public String carry(String address, NetworkSpec next) {
    for (int i = 0; i < Math.min(subnets().size(), next.subnets().size()); i++) {
      Subnet old = subnets().get(i);
      if (old.hasHost(address) && old.isIpv4() == next.subnets().get(i).isIpv4()) {
        return old.carry(address, next.subnets().get(i));
      }
    }
    return address;
  }

  /** Whether it only keeps the swarm from handing its subnet out. */
  public boolean isPlaceholder() {
    return labels.containsKey(PLACEHOLDER);
  }

  /** The network in a few words, for a plan. */
  public String brief() {
    return name + " (" + firstPool().map(Pool::subnet).orElse("a subnet that Docker picks") + ")";
  }

  /** Removes the VXLAN ID, which a replacement network reuses only if the user asks for it. */
  public NetworkSpec withoutVxlanIds() {
    Map<String, String> rest = new TreeMap<>(options);
    rest.remove(VXLAN_IDS);
    return with(name, pools, rest, labels);
  }

  public boolean isOverlay() {
    return driver.equals("overlay");
  }

  public boolean isBridge() {
    return driver.equals("bridge");
  }

  public boolean isSwarmScoped() {
    return scope.equals("swarm");
  }

  /** A swarm shows neither the options nor the addresses of a macvlan or a bridge. */
  public boolean hidesSettings() {
    return isSwarmScoped()
        && !driver.isEmpty()
        && !driver.equals("overlay")
        && pools.isEmpty()
        && options.isEmpty();
  }

  /**
   * Whether it is config-only and has no parent, unlike a macvlan's, which shares the parent's
   * subnet.
   */
  public boolean isConfigOfABridge() {
    return configOnly && !options.containsKey("parent");
  }

  /** Whether a swarm accepts its name. */
  public boolean hasSwarmName() {
    return name.matches("[a-zA-Z0-9]([\\w-]{0,61}[a-zA-Z0-9])?");
  }

  public List<Subnet> subnets() {
    return pools.stream().flatMap(pool -> Subnet.around(pool.subnet()).stream()).toList();
  }

  public Optional<Pool> firstPool() {
    return pools.stream().filter(pool -> !pool.isIpv6()).findFirst();
  }

  /**
   * Whether {@code actual} may be what creating this gives: Docker fills in what was left open, and
   * a daemon adds its default options.
   */
  public boolean isMetBy(NetworkSpec actual) {
    return name.equals(actual.name)
        && ingress == actual.ingress
        && internal == actual.internal
        && attachable == actual.attachable
        && (ipv6Open || enableIpv6 == actual.enableIpv6)
        && driver.equals(actual.driver)
        && actual.labels.entrySet().containsAll(labels.entrySet())
        && (actual.hidesSettings() || areSettingsMetBy(actual));
  }

  private boolean areSettingsMetBy(NetworkSpec actual) {
    return options.entrySet().stream()
            .filter(option -> !Set.of(IPV4_OPTION, IPV6_OPTION).contains(option.getKey()))
            .allMatch(actual.options.entrySet()::contains)
        && actual.options.containsKey(ENCRYPTED) == options.containsKey(ENCRYPTED)
        && pools.stream().allMatch(pool -> actual.pools.stream().anyMatch(pool::isMetBy));
  }

  private boolean optionSays(String key, boolean value) {
    return options
        .getOrDefault(key, "")
        .matches(value ? "1|[tT]|true|True|TRUE" : "0|[fF]|false|False|FALSE");
  }

  ObjectNode toJson() {
    ObjectNode json =
        Json.object()
            .put("Name", name)
            .put("CheckDuplicate", true)
            .put("Driver", driver)
            .put("Ingress", ingress)
            .put("Internal", internal)
            .put("Attachable", attachable)
            .put("ConfigOnly", configOnly);
    if (!ipv6Open && !optionSays(IPV6_OPTION, enableIpv6)) {
      json.put("EnableIPv6", enableIpv6);
    }
    if (!scope.isEmpty() && !configOnly) {
      json.put("Scope", scope);
    }
    if (!enableIpv4 && !optionSays(IPV4_OPTION, false)) {
      json.put("EnableIPv4", false);
    }
    if (!configFrom.isEmpty()) {
      json.putObject("ConfigFrom").put("Network", configFrom);
    }
    ObjectNode ipam = json.putObject("IPAM").put("Driver", ipamDriver);
    // Omit empty options: Docker would show {} where other clients' networks show null.
    if (!ipamOptions.isEmpty()) {
      ipam.set("Options", Json.object(ipamOptions));
    }
    ipam.putArray("Config").addAll(pools.stream().map(Pool::toJson).toList());
    json.set("Options", Json.object(options));
    json.set("Labels", Json.object(labels));
    return json;
  }
}
