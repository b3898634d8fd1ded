package swarmwright.network;

import static swarmwright.protocol.ErrorCode.INVALID_GATEWAY;
import static swarmwright.protocol.ErrorCode.INVALID_MTU;
import static swarmwright.protocol.ErrorCode.INVALID_SUBNET;
import static swarmwright.protocol.ErrorCode.SUBNET_OVERLAP;
import static swarmwright.protocol.ErrorCode.SUBNET_TOO_SMALL;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.address.AddressSpace;
import swarmwright.address.Claim;
import swarmwright.address.Demand;
import swarmwright.address.Subnet;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Pool;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Obstacles;
import swarmwright.protocol.Suggestions;
import swarmwright.protocol.Words;

/** Checks settings that Docker accepts and later fails on: addresses, overlap, size and MTU. */
public final class AddressGuards {
  private static final int LEAST_MTU = 576;
  public static final int LEAST_IPV6_MTU = 1280;
  private static final int GREATEST_MTU = 65535;

  private static final String UNROUTABLE =
      " has loopback, link-local, multicast or reserved addresses";

  private AddressGuards() {}

  public static Optional<Subnet> parse(String typed, String heading, Obstacles obstacles) {
    try {
      return Optional.of(Subnet.parse(typed));
    } catch (IllegalArgumentException e) {
      obstacles.add(INVALID_SUBNET, heading + e.getMessage());
      return Optional.empty();
    }
  }

  public static List<Claim> reserved(List<String> typed, Obstacles obstacles) {
    return typed.stream()
        .flatMap(each -> parse(each, "In reserved_subnets, ", obstacles).stream())
        .map(Claim::reserved)
        .toList();
  }

  public static List<Subnet> pool(List<String> typed, Obstacles obstacles) {
    List<Subnet> pool =
        typed.stream().flatMap(each -> parse(each, "In pool, ", obstacles).stream()).toList();
    for (Subnet range : pool) {
      obstacles.addIf(!range.isRoutable(), INVALID_SUBNET, "The pool " + range + UNROUTABLE);
    }
    return pool;
  }

  public static void checkMtu(String mtu, Obstacles obstacles) {
    checkMtu(mtu, LEAST_MTU, obstacles);
  }

  static void checkMtu(String mtu, int least, Obstacles obstacles) {
    obstacles.addIf(
        !mtu.matches("\\d{1,5}")
            || Integer.parseInt(mtu) < least
            || Integer.parseInt(mtu) > GREATEST_MTU,
        INVALID_MTU,
        "The MTU must be a number from %s to %s, not %s"
            .formatted(least, GREATEST_MTU, Suggestions.quote(mtu)));
  }

  /** For a network that the swarm relies on. A subnet that it has already is known to work. */
  public static void checkSettings(NetworkTransition transition, Obstacles obstacles) {
    for (NetworkSpec wanted : transition.to().stream().toList()) {
      Optional.ofNullable(wanted.options().get(NetworkSpec.MTU))
          .ifPresent(mtu -> checkMtu(mtu, obstacles));
      for (Pool pool : wanted.pools()) {
        Subnet.around(pool.subnet())
            .ifPresent(subnet -> checkPool(pool, subnet, transition, obstacles));
      }
    }
  }

  private static void checkPool(
      Pool pool, Subnet subnet, NetworkTransition transition, Obstacles obstacles) {
    if (!subnet.isRoutable() && !isKept(subnet, transition)) {
      obstacles.add(INVALID_SUBNET, "The subnet " + subnet + UNROUTABLE);
    }
    if (!pool.gateway().isEmpty() && !subnet.hasHost(pool.gateway())) {
      obstacles.add(
          INVALID_GATEWAY,
          "The gateway %s is not a host address in %s, such as %s"
              .formatted(Suggestions.quote(pool.gateway()), subnet, subnet.firstHost()));
    }
  }

  /** The kernel disables IPv6 on a link with a smaller MTU. */
  public static void checkIpv6Mtu(NetworkSpec wanted, Obstacles obstacles) {
    obstacles.addIf(
        wanted.isBridge() && wanted.enableIpv6() && wanted.mtu() < LEAST_IPV6_MTU,
        INVALID_MTU,
        "Network %s has IPv6, which needs an MTU of at least %s, not %s"
            .formatted(wanted.name(), LEAST_IPV6_MTU, wanted.mtu()));
  }

  private static boolean isKept(Subnet subnet, NetworkTransition transition) {
    return transition.from().filter(old -> old.subnets().contains(subnet)).isPresent();
  }

  /**
   * Refuses an overlap in the intended {@code space}. An overlap that exists already is only a
   * warning, so that it does not block a change of the MTU, unless it is with a reserved range.
   * Drivers such as macvlan share a subnet on purpose.
   */
  public static void checkOverlap(
      AddressMove move, AddressSpace space, List<Claim> reserved, Obstacles obstacles) {
    for (Claim claim : move.taken()) {
      List<Claim> hits =
          Stream.concat(
                  space.collisionsOf(claim).stream(), reserved.stream().filter(claim::collidesWith))
              .toList();
      if (hits.isEmpty() || claim.kind() == Claim.Kind.OTHER_NETWORK) {
        continue;
      }
      String hint =
          space
              .nextFree(claim, reserved)
              .map(free -> " The next free /" + free.prefixLength() + " is " + free + ".")
              .orElse("");
      String message =
          "The subnet " + claim.subnet() + " overlaps " + Words.list(hits) + "." + hint;
      if (isKept(claim.subnet(), move.transition()) && Collections.disjoint(hits, reserved)) {
        obstacles.warn(message);
      } else {
        obstacles.add(SUBNET_OVERLAP, message);
      }
    }
  }

  public static void checkRoom(NetworkSpec wanted, Demand demand, Obstacles obstacles) {
    List<Subnet> subnets = wanted.subnets().stream().filter(Subnet::isIpv4).toList();
    long room = subnets.stream().mapToLong(subnet -> subnet.size().longValue()).sum();
    obstacles.addIf(
        !subnets.isEmpty() && room < demand.total(),
        SUBNET_TOO_SMALL,
        "The subnet "
            + Words.list(subnets)
            + " is too small: it has "
            + room
            + " addresses, and needs "
            + demand.arithmetic()
            + ". Use a /"
            + Subnet.prefixFor(demand.total())
            + " or larger");
  }
}
