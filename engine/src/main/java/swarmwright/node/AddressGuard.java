package swarmwright.node;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import swarmwright.address.Claim;
import swarmwright.address.Subnet;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Pool;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Words;
import swarmwright.protocol.Args;
import swarmwright.protocol.Option;
import swarmwright.protocol.Spelling;

/** Checks what Docker accepts without a word and then fails on: addresses, overlap and MTU. */
public final class AddressGuard {
  public static final Option<List<String>> RESERVED_SUBNETS =
      Option.textList("reserved_subnets").orElse(List.of());

  private static final int LEAST_MTU = 576;
  private static final int GREATEST_MTU = 65535;

  private AddressGuard() {}

  public static List<Claim> reserved(Args args, Obstacles obstacles) {
    List<Claim> claims = new ArrayList<>();
    for (String typed : args.find(RESERVED_SUBNETS).orElse(List.of())) {
      try {
        Subnet subnet = Subnet.parse(typed);
        claims.add(new Claim(subnet, "reserved subnet " + subnet));
      } catch (IllegalArgumentException e) {
        obstacles.add(NodeCode.INVALID_SUBNET, "In reserved_subnets, " + e.getMessage());
      }
    }
    return claims;
  }

  public static void checkMtu(String mtu, int least, Obstacles obstacles) {
    if (!mtu.matches("\\d{1,5}")
        || Integer.parseInt(mtu) < least
        || Integer.parseInt(mtu) > GREATEST_MTU) {
      obstacles.add(
          NodeCode.INVALID_MTU,
          "The MTU must be a number from "
              + least
              + " to "
              + GREATEST_MTU
              + ", not "
              + Spelling.quote(mtu));
    }
  }

  public static void checkSettings(NetworkSpec wanted, Obstacles obstacles) {
    Optional.ofNullable(wanted.options().get(NetworkSpec.MTU))
        .ifPresent(mtu -> checkMtu(mtu, LEAST_MTU, obstacles));
    for (Pool pool : wanted.pools()) {
      Subnet.around(pool.subnet())
          .ifPresent(
              subnet -> {
                if (!subnet.isRoutable()) {
                  obstacles.add(
                      NodeCode.INVALID_SUBNET,
                      "The subnet "
                          + subnet
                          + " has loopback, link-local, multicast or reserved addresses");
                }
                if (!pool.gateway().isEmpty() && !subnet.hasHost(pool.gateway())) {
                  obstacles.add(
                      NodeCode.INVALID_GATEWAY,
                      "The gateway "
                          + Spelling.quote(pool.gateway())
                          + " is not a host address in "
                          + subnet
                          + ", such as "
                          + subnet.firstHost());
                }
              });
    }
  }

  /**
   * Refuses an overlap with {@code reserved}, or a new one with {@code inUse}. One that the present
   * network has already is only a warning: it must not block a change of, say, the MTU.
   */
  public static void checkOverlap(
      NetworkSpec wanted,
      Optional<NetworkSpec> present,
      List<Claim> inUse,
      List<Claim> reserved,
      Obstacles obstacles,
      Consumer<String> warn) {
    List<Claim> all = Stream.concat(inUse.stream(), reserved.stream()).distinct().toList();
    for (Subnet subnet : wanted.subnets()) {
      List<Claim> hits = all.stream().filter(claim -> claim.subnet().overlaps(subnet)).toList();
      if (hits.isEmpty()) {
        continue;
      }
      String message =
          "The subnet "
              + subnet
              + " overlaps "
              + Words.list(hits.stream().map(Claim::owner).toList())
              + "."
              + subnet
                  .nextFree(all.stream().map(Claim::subnet).toList())
                  .map(free -> " The next free /" + free.prefixLength() + " is " + free + ".")
                  .orElse("");
      if (present.filter(old -> old.subnets().contains(subnet)).isPresent()
          && Collections.disjoint(hits, reserved)) {
        warn.accept(message);
      } else {
        obstacles.add(NodeCode.SUBNET_OVERLAP, message);
      }
    }
  }

  /** {@code arithmetic} shows how {@code needed} was reached. */
  public static void checkRoom(
      NetworkSpec wanted, long needed, String arithmetic, Obstacles obstacles) {
    List<Subnet> subnets = wanted.subnets().stream().filter(Subnet::isIpv4).toList();
    long room = subnets.stream().mapToLong(subnet -> subnet.size().longValue()).sum();
    if (!subnets.isEmpty() && room < needed) {
      obstacles.add(
          NodeCode.SUBNET_TOO_SMALL,
          "The subnet "
              + Words.list(subnets)
              + " is too small: it has "
              + room
              + " addresses, and needs "
              + arithmetic
              + ". Use a /"
              + Subnet.prefixFor(needed)
              + " or larger");
    }
  }
}
