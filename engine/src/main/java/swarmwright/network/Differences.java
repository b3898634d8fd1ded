package swarmwright.network;

import static swarmwright.network.NetworkOptions.ATTACHABLE;
import static swarmwright.network.NetworkOptions.CONFIG_FROM;
import static swarmwright.network.NetworkOptions.CONFIG_ONLY;
import static swarmwright.network.NetworkOptions.ENABLE_IPV4;
import static swarmwright.network.NetworkOptions.ENABLE_IPV6;
import static swarmwright.network.NetworkOptions.INTERNAL;
import static swarmwright.network.NetworkOptions.IPAM_DRIVER;
import static swarmwright.network.NetworkOptions.IPAM_OPTIONS;
import static swarmwright.network.NetworkOptions.LABELS;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Pool;
import swarmwright.protocol.Args;
import swarmwright.protocol.Option;

/** Where a network is not what a task asks for, under community.docker's names and in its order. */
public final class Differences {
  /** One setting that differs. */
  public record Difference(String name, @Nullable Object before, @Nullable Object after) {}

  /** A swarm adds this to any IPAM options that it is given. */
  private static final String SERIAL = "com.docker.network.ipam.serial";

  private final List<Difference> found = new ArrayList<>();

  private Differences() {}

  public static List<Difference> between(DeclaredNetwork desired, NetworkSpec actual) {
    Args args = desired.args();
    Differences differences = new Differences();
    differences.compare(CONFIG_ONLY, args, actual.configOnly());
    differences.compare(CONFIG_FROM, args, actual.configFrom());
    differences.compare(
        "driver",
        actual.driver().isEmpty()
            ? desired.driver().or(() -> Optional.of(DeclaredNetwork.OVERLAY))
            : desired.driver(),
        actual.driver());
    if (!actual.hidesSettings()) {
      differences.settings(desired, actual);
    }
    differences.compare(ENABLE_IPV4, args, actual.enableIpv4());
    differences.compare(ENABLE_IPV6, args, actual.enableIpv6());
    differences.compare(INTERNAL, args, actual.internal());
    differences.compare("scope", desired.scope(actual.driver()), actual.scope());
    differences.compare(ATTACHABLE, args, actual.attachable());
    differences.compare("ingress", desired.ingress(), actual.ingress());
    differences.subset("labels", args.get(LABELS), actual.labels(), actual);
    return differences.found;
  }

  private void settings(DeclaredNetwork desired, NetworkSpec actual) {
    Args args = desired.args();
    subset("driver_options", desired.options(), actual.options(), actual);
    compare(IPAM_DRIVER, args, actual.ipamDriver());
    Map<String, String> ipamOptions = new TreeMap<>(actual.ipamOptions());
    if (!args.find(IPAM_OPTIONS).orElse(Map.of()).containsKey(SERIAL)) {
      ipamOptions.remove(SERIAL);
    }
    compare(IPAM_OPTIONS, args, ipamOptions);
    // Docker 29 does not show the pools of a config-only network.
    if (!actual.configOnly() || !actual.pools().isEmpty()) {
      pools(desired.pools(actual.scope()), actual.pools());
    }
  }

  /** The settings of {@code old} that go back to their defaults because the task left them out. */
  public static List<Difference> dropped(
      DeclaredNetwork desired, NetworkSpec old, NetworkSpec next) {
    List<Difference> dropped = new ArrayList<>();
    BiConsumer<Option<?>, Boolean> turnedOff =
        (option, lost) -> {
          if (lost && desired.args().find(option).isEmpty()) {
            dropped.add(new Difference(option.name(), true, false));
          }
        };
    turnedOff.accept(INTERNAL, old.internal() && !next.internal());
    turnedOff.accept(ATTACHABLE, old.attachable() && !next.attachable());
    turnedOff.accept(ENABLE_IPV6, old.enableIpv6() && !next.enableIpv6());
    if (old.configFrom().isEmpty()) {
      dropped.addAll(missing("driver_options", old.withoutVxlanIds().options(), next.options()));
      dropped.addAll(missing("labels", old.labels(), next.labels()));
    } else if (next.configFrom().isEmpty() && desired.args().find(CONFIG_FROM).isEmpty()) {
      dropped.add(new Difference(CONFIG_FROM.name(), old.configFrom(), null));
    }
    return dropped;
  }

  private static List<Difference> missing(
      String name, Map<String, String> old, Map<String, String> next) {
    return old.entrySet().stream()
        .filter(entry -> !next.containsKey(entry.getKey()))
        .map(entry -> new Difference(name + "." + entry.getKey(), entry.getValue(), null))
        .toList();
  }

  private <T> void compare(Option<T> option, Args args, T actual) {
    compare(option.name(), args.find(option), actual);
  }

  private <T> void compare(String name, Optional<T> given, T actual) {
    given
        .filter(value -> !value.equals(actual))
        .ifPresent(value -> found.add(new Difference(name, actual, value)));
  }

  private void subset(
      String name, Map<String, String> given, Map<String, String> actual, NetworkSpec network) {
    if (actual.isEmpty() && !given.isEmpty()) {
      // As Docker shows it: a swarm has null for an empty mapping.
      found.add(new Difference(name, network.isSwarmScoped() ? null : actual, given));
      return;
    }
    given.forEach(
        (key, value) -> {
          if (!value.equals(actual.get(key))) {
            found.add(new Difference(name + "." + key, actual.get(key), value));
          }
        });
  }

  /** Pools have no order. One that matches none is compared with the pool at the same index. */
  private void pools(List<Pool> given, List<Pool> actual) {
    if (actual.isEmpty() && !given.isEmpty()) {
      found.add(new Difference("ipam_config", actual, given.stream().map(Pools::fields).toList()));
      return;
    }
    for (int i = 0; i < given.size(); i++) {
      Pool pool = given.get(i);
      String prefix = "ipam_config[" + i + "].";
      if (actual.stream().noneMatch(candidate -> Pools.isMetBy(pool, candidate))) {
        Map<String, Object> old = i < actual.size() ? Pools.fields(actual.get(i)) : Map.of();
        Pools.fields(pool)
            .forEach(
                (field, value) -> found.add(new Difference(prefix + field, old.get(field), value)));
      }
    }
  }
}
