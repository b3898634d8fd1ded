package swarmwright.network;

import static swarmwright.protocol.ErrorCode.INVALID_GATEWAY;
import static swarmwright.protocol.ErrorCode.INVALID_MTU;
import static swarmwright.protocol.ErrorCode.INVALID_SUBNET;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import swarmwright.address.Subnet;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Pool;
import swarmwright.plan.Obstacles;

/**
 * The settings of the ingress network or of a gateway bridge. What is left out is kept.
 *
 * @param blank the network to start from where there is none; empty if none is wanted
 */
public record DesiredSettings(
    Optional<NetworkSpec> blank,
    Optional<String> name,
    Optional<String> subnet,
    Optional<String> gateway,
    Optional<Integer> mtu,
    Optional<Boolean> encrypted,
    Edit options,
    Edit labels)
    implements DesiredNetwork {
  /** Entries to set in a mapping, and keys to take out of it first. */
  public record Edit(Map<String, String> set, List<String> remove) {
    public static final Edit NONE = new Edit(Map.of(), List.of());

    Map<String, String> applyTo(Map<String, String> old) {
      Map<String, String> entries = new TreeMap<>(old);
      remove.forEach(entries::remove);
      entries.putAll(set);
      return entries;
    }
  }

  /** Settings that change nothing in an existing network. */
  public static DesiredSettings keeping(NetworkSpec blank) {
    return bare(Optional.of(blank));
  }

  public static DesiredSettings absent() {
    return bare(Optional.empty());
  }

  private static DesiredSettings bare(Optional<NetworkSpec> blank) {
    return new DesiredSettings(
        blank,
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Edit.NONE,
        Edit.NONE);
  }

  @Override
  public Addressing addressing() {
    return subnet
        .map(typed -> typed.equalsIgnoreCase(AUTO) ? Addressing.AUTO : Addressing.NAMED)
        .orElse(Addressing.KEPT);
  }

  /** With this MTU, unless it has one of its own. */
  public DesiredSettings orMtu(int usual) {
    return mtu.isPresent() || options.set().containsKey(NetworkSpec.MTU)
        ? this
        : new DesiredSettings(
            blank, name, subnet, gateway, Optional.of(usual), encrypted, options, labels);
  }

  @Override
  public boolean isMetBy(Optional<NetworkSpec> current) {
    Obstacles obstacles = new Obstacles();
    Optional<NetworkSpec> wanted = target(current, obstacles);
    return obstacles.isEmpty()
        && wanted.map(NetworkSpec::withoutVxlanIds).equals(current.map(NetworkSpec::definition))
        && wanted.map(spec -> spec.isMetBy(current.orElseThrow())).orElse(true);
  }

  @Override
  public Optional<NetworkSpec> target(Optional<NetworkSpec> current, Obstacles obstacles) {
    if (blank.isEmpty()) {
      return Optional.empty();
    }
    NetworkSpec base = current.map(NetworkSpec::definition).orElse(blank.get());
    return Optional.of(
        base.with(
            name.orElse(base.name()),
            pools(base, obstacles),
            options(base, obstacles),
            labels.applyTo(base.labels())));
  }

  private Map<String, String> options(NetworkSpec base, Obstacles obstacles) {
    Map<String, String> entries = options.applyTo(base.options());
    mtu.map(String::valueOf)
        .ifPresent(
            number -> {
              obstacles.addIf(
                  !options.set().getOrDefault(NetworkSpec.MTU, number).equals(number),
                  INVALID_MTU,
                  "mtu and driver_options give different MTUs. Keep one");
              entries.put(NetworkSpec.MTU, number);
            });
    if (base.ingress()) {
      // Docker encrypts whenever the key is there, even with the value "false".
      String typed = entries.get(NetworkSpec.ENCRYPTED);
      boolean typedOff =
          typed != null
              && typed.matches("(?i)false|no|off|0")
              && !typed.equals(base.options().get(NetworkSpec.ENCRYPTED));
      if (encrypted.orElse(typed != null && !typedOff)) {
        entries.putIfAbsent(NetworkSpec.ENCRYPTED, "");
      } else {
        entries.remove(NetworkSpec.ENCRYPTED);
      }
    }
    return entries;
  }

  private List<Pool> pools(NetworkSpec base, Obstacles obstacles) {
    Optional<Pool> present = base.firstPool();
    Optional<String> named = subnet.filter(unused -> addressing() == Addressing.NAMED);
    Optional<Subnet> wanted =
        named.flatMap(typed -> AddressGuards.parse(typed, "The subnet ", obstacles));
    if (wanted.filter(each -> !each.isIpv4()).isPresent()) {
      obstacles.add(
          INVALID_SUBNET,
          "The subnet " + wanted.get() + " is IPv6, and the routing mesh is IPv4 only");
      return base.pools();
    }
    Optional<Pool> pool = present;
    if (wanted.isPresent() && !wanted.equals(present.flatMap(old -> Subnet.around(old.subnet())))) {
      String kept = present.map(Pool::gateway).filter(wanted.get()::hasHost).orElse("");
      pool = Optional.of(new Pool(wanted.get().toString(), "", kept, Map.of()));
    }
    obstacles.addIf(
        gateway.isPresent() && pool.isEmpty(),
        INVALID_GATEWAY,
        "A gateway needs a subnet. Set subnet too");
    Optional<Pool> first = pool.map(this::withGateway);
    return first.equals(present) || wanted.isPresent() != named.isPresent()
        ? base.pools()
        : Stream.concat(
                first.stream(),
                base.pools().stream().filter(other -> !present.equals(Optional.of(other))))
            .toList();
  }

  private Pool withGateway(Pool pool) {
    String address =
        gateway.map(typed -> Subnet.address(typed).orElse(typed)).orElse(pool.gateway());
    return new Pool(pool.subnet(), pool.ipRange(), address, pool.auxAddresses());
  }
}
