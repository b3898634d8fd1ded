package swarmwright.network;

import static swarmwright.protocol.ErrorCode.INVALID_GATEWAY;
import static swarmwright.protocol.ErrorCode.INVALID_SETTING;
import static swarmwright.protocol.ErrorCode.INVALID_SUBNET;
import static swarmwright.protocol.ErrorCode.SUBNET_OVERLAP;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import swarmwright.address.Subnet;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Pool;
import swarmwright.plan.Obstacles;
import swarmwright.protocol.Args;
import swarmwright.protocol.Code;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Suggestions;

/** Address pools as a task gives them: read, compared by meaning, and checked. */
public final class Pools {
  private Pools() {}

  static Pool read(Args given) {
    Map<String, String> reserved =
        new TreeMap<>(given.find(NetworkOptions.AUX_ADDRESSES).orElse(Map.of()));
    reserved.replaceAll((host, address) -> withoutPrefix(address));
    return new Pool(
        given.find(NetworkOptions.SUBNET).orElse(""),
        given.find(NetworkOptions.IP_RANGE).orElse(""),
        withoutPrefix(given.find(NetworkOptions.GATEWAY).orElse("")),
        reserved);
  }

  private static String withoutPrefix(String address) {
    return address.strip().split("/", -1)[0];
  }

  /** Whether the network has this pool, letter for letter. */
  static boolean isShownBy(Pool given, NetworkSpec network) {
    return !given.subnet().isEmpty()
        && network.pools().stream()
            .anyMatch(actual -> fields(actual).entrySet().containsAll(fields(given).entrySet()));
  }

  /** Fails on the first value that is no subnet or address at all. */
  static void checkSyntax(Pool pool) {
    if (pool.subnet().isEmpty()) {
      throw new Failure(INVALID_SUBNET, "Each entry of ipam_config needs a subnet.");
    }
    try {
      Subnet.parse(pool.subnet());
    } catch (IllegalArgumentException e) {
      throw new Failure(INVALID_SUBNET, String.valueOf(e.getMessage()));
    }
    // An older Docker takes a range with host bits set, and many examples have one.
    String range = pool.ipRange();
    if (!range.isEmpty() && (!range.contains("/") || Subnet.around(range).isEmpty())) {
      throw new Failure(INVALID_SUBNET, Suggestions.quote(range) + " is not a valid CIDR");
    }
    if (!pool.gateway().isEmpty()) {
      checkAddress(pool.gateway(), INVALID_GATEWAY);
    }
    pool.auxAddresses().values().forEach(address -> checkAddress(address, INVALID_SETTING));
  }

  private static void checkAddress(String typed, Code code) {
    if (Subnet.address(typed).isEmpty()) {
      throw new Failure(code, Suggestions.quote(typed) + " is not a valid IP address");
    }
  }

  /**
   * The pools for a recreated network. If it has all the given ones already, nothing changes.
   * Otherwise a subnet that stays keeps the fields that the task leaves out.
   */
  static List<Pool> over(List<Pool> given, List<Pool> old) {
    if (given.stream().allMatch(pool -> old.stream().anyMatch(each -> isMetBy(pool, each)))) {
      return old;
    }
    return given.stream().map(Pools::inLowerCase).map(pool -> completed(pool, old)).toList();
  }

  private static Pool completed(Pool pool, List<Pool> old) {
    Pool was =
        old.stream().filter(each -> isSame(pool.subnet(), each.subnet())).findFirst().orElse(pool);
    return new Pool(
        pool.subnet(),
        pool.ipRange().isEmpty() ? was.ipRange() : pool.ipRange(),
        pool.gateway().isEmpty() ? was.gateway() : pool.gateway(),
        pool.auxAddresses().isEmpty() ? was.auxAddresses() : pool.auxAddresses());
  }

  /** Docker stores an address as it is sent. */
  private static Pool inLowerCase(Pool pool) {
    return new Pool(
        pool.subnet().toLowerCase(Locale.ROOT),
        pool.ipRange().toLowerCase(Locale.ROOT),
        pool.gateway().toLowerCase(Locale.ROOT),
        pool.auxAddresses());
  }

  /** The fields that are set, by their option names. */
  static Map<String, Object> fields(Pool pool) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("subnet", pool.subnet());
    fields.put("iprange", pool.ipRange());
    fields.put("gateway", pool.gateway());
    fields.put("aux_addresses", pool.auxAddresses());
    fields.values().removeAll(List.of("", Map.of()));
    return fields;
  }

  /** Compares the given fields only. */
  static boolean isMetBy(Pool given, Pool actual) {
    return (given.subnet().equals(actual.subnet())
            || Subnet.around(given.subnet())
                .flatMap(wanted -> Subnet.around(actual.subnet()).filter(wanted::isMetBy))
                .isPresent())
        && (given.ipRange().isEmpty() || isSame(given.ipRange(), actual.ipRange()))
        && (given.gateway().isEmpty() || isSame(given.gateway(), actual.gateway()))
        && (given.auxAddresses().isEmpty() || areSame(given.auxAddresses(), actual.auxAddresses()));
  }

  private static boolean areSame(Map<String, String> given, Map<String, String> actual) {
    return given.size() == actual.size()
        && given.entrySet().stream()
            .allMatch(entry -> isSame(entry.getValue(), actual.getOrDefault(entry.getKey(), "")));
  }

  private static boolean isSame(String given, String actual) {
    return given.equals(actual) || Subnet.around(given).equals(Subnet.around(actual));
  }

  static Pool withoutAuxAddresses(Pool pool) {
    return new Pool(pool.subnet(), pool.ipRange(), pool.gateway(), Map.of());
  }

  /** Whether a container may be given this fixed address. */
  static boolean offers(Pool pool, String address) {
    return Subnet.around(pool.subnet()).filter(subnet -> subnet.hasHost(address)).isPresent()
        && Stream.concat(Stream.of(pool.gateway()), pool.auxAddresses().values().stream())
            .noneMatch(taken -> isSame(address, taken));
  }

  /**
   * From Docker 25, a daemon {@code isStrict}: it takes no host bits in a range, and no link-local
   * gateway.
   */
  public static void check(List<Pool> pools, boolean isStrict, Obstacles obstacles) {
    List<Subnet> earlier = new ArrayList<>();
    for (Pool pool : pools) {
      Subnet subnet = Subnet.around(pool.subnet()).orElseThrow();
      for (Subnet other : earlier) {
        obstacles.addIf(
            subnet.overlaps(other),
            SUBNET_OVERLAP,
            "Subnets " + other + " and " + subnet + " overlap");
      }
      earlier.add(subnet);
      Predicate<String> isOutside =
          address ->
              !address.isEmpty()
                  && (isStrict || !address.startsWith("fe80:"))
                  && Subnet.around(address).filter(subnet::contains).isEmpty();
      obstacles.addIf(
          isOutside.test(pool.ipRange()),
          INVALID_SUBNET,
          "The iprange " + pool.ipRange() + " is not inside " + subnet);
      if (isStrict && !pool.ipRange().isEmpty()) {
        AddressGuards.parse(pool.ipRange(), "The iprange ", obstacles);
      }
      obstacles.addIf(
          isOutside.test(pool.gateway()),
          INVALID_GATEWAY,
          "The gateway " + pool.gateway() + " is not inside " + subnet);
      for (Map.Entry<String, String> aux : pool.auxAddresses().entrySet()) {
        String title = "The auxiliary address " + aux.getValue() + " of " + aux.getKey();
        obstacles.addIf(
            isOutside.test(aux.getValue()), INVALID_SETTING, title + " is not inside " + subnet);
      }
    }
  }
}
