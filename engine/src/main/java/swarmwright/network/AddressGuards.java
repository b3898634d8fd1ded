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

/**
 * Checks what Docker accepts without a word and then fails on: addresses, overlap, room and MTU.
 */
public final class AddressGuards {
  private static final int LEAST_MTU = 576;
  public static final int LEAST_IPV6_MTU = 1280;
  private static final int GREATEST_MTU = 65535;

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
    pool.forEach(
        range ->
            obstacles.addIf(
                !range.isRoutable(),
                INVALID_SUBNET,
                "The pool "
                    + range
                    + " has loopback, link-local, multicast or reserved addresses"));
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
        "The MTU must be a number from "
            + least
            + " to "
            + GREATEST_MTU
            + ", not "
            + Suggestions.quote(mtu));
  }

  /** For a network that the swarm relies on. A subnet that it has already is known to work. */
  public static void checkSettings(NetworkTransition transition, Obstacles obstacles) {
    for (NetworkSpec wanted : transition.to().stream().toList()) {
      Optional.ofNullable(wanted.options().get(NetworkSpec.MTU))
          .ifPresent(mtu -> checkMtu(mtu, obstacles));
      for (Pool pool : wanted.pools()) {
        Subnet.around(pool.subnet())
            .ifPresent(
                subnet -> {
                  obstacles.addIf(
                      !subnet.isRoutable() && !isKept(subnet, transition),
                      INVALID_SUBNET,
                      "The subnet "
                          + subnet
                          + " has loopback, link-local, multicast or reserved addresses");
                  obstacles.addIf(
                      !pool.gateway().isEmpty() && !subnet.hasHost(pool.gateway()),
                      INVALID_GATEWAY,
                      "The gateway "
                          + Suggestions.quote(pool.gateway())
                          + " is not a host address in "
                          + subnet
                          + ", such as "
                          + subnet.firstHost());
                });
      }
    }
  }

  /** The kernel takes IPv6 off a link with a smaller MTU. */
  public static void checkIpv6Mtu(NetworkSpec wanted, Obstacles obstacles) {
    obstacles.addIf(
        wanted.isBridge() && wanted.enableIpv6() && wanted.mtu() < LEAST_IPV6_MTU,
        INVALID_MTU,
        "Network "
            + wanted.name()
            + " has IPv6, which needs an MTU of at least "
            + LEAST_IPV6_MTU
            + ", not "
            + wanted.mtu());
  }

  private static boolean isKept(Subnet subnet, NetworkTransition transition) {
    return transition.from().filter(old -> old.subnets().contains(subnet)).isPresent();
  }

  /**
   * Refuses an overlap in the intended {@code space}. One that both sides have already is only a
   * warning, unless it is with a reserved range: it must not block a change of, say, the MTU.
   * Macvlan and its like share a subnet on purpose.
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
      String message =
          "The subnet "
              + claim.subnet()
              + " overlaps "
              + Words.list(hits)
              + "."
              + space
                  .nextFree(claim, reserved)
                  .map(free -> " The next free /" + free.prefixLength() + " is " + free + ".")
                  .orElse("");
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
