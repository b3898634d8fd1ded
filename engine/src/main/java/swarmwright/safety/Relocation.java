package swarmwright.safety;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import swarmwright.address.Subnet;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.plan.NetworkTransition;
import swarmwright.protocol.Words;
import swarmwright.swarm.Inventory;
import swarmwright.swarm.NetworkCopy;

/**
 * One network that is recreated, perhaps with other addresses.
 *
 * @param oldId the short ID that it loses; empty for docker0, which nothing names by one
 * @param device its interface on the node, if it is a bridge
 * @param lostGateways the addresses that the node has on it now, and will not have
 */
public record Relocation(
    String name,
    String oldId,
    String device,
    List<Subnet> from,
    List<Subnet> to,
    List<String> lostGateways) {
  static Relocation of(NetworkTransition transition, NetworkSpec old, NetworkSpec next) {
    boolean isDocker0 = old.name().equals(Network.DOCKER0);
    return new Relocation(
        isDocker0 ? "docker0" : old.name(),
        isDocker0 ? "" : Inventory.shortId(transition.oldId()),
        old.isBridge() ? new NetworkCopy(transition.oldId(), old, List.of()).device() : "",
        old.subnets(),
        next.subnets(),
        gateways(old).filter(address -> gateways(next).noneMatch(address::equals)).toList());
  }

  static Stream<String> gateways(NetworkSpec network) {
    return network.pools().stream().flatMap(pool -> pool.gatewayOrUsual().stream());
  }

  /** The same on every node where a network of this name makes this move. */
  Relocation withoutIdentity() {
    return new Relocation(name, "", "", from, to, lostGateways);
  }

  boolean keepsAddresses() {
    return from.equals(to) && lostGateways.isEmpty();
  }

  /**
   * A server can have another address in the same range, on a LAN that the bridge collides with.
   */
  boolean takesAway(String address) {
    return Subnet.address(address).filter(lostGateways::contains).isPresent();
  }

  /** Whether the address is somebody else's now, and will be the network's. */
  boolean takesOver(String address) {
    return isIn(address, to) && !isIn(address, from);
  }

  private static boolean isIn(String address, List<Subnet> subnets) {
    return Subnet.around(address)
        .filter(parsed -> subnets.stream().anyMatch(subnet -> subnet.contains(parsed)))
        .isPresent();
  }

  /**
   * Returns the ranges that treat the new addresses differently from the old. They are judged as a
   * set, as in one list or in similar rules, so one range may cover the new addresses where another
   * covers the old.
   */
  List<Subnet> unsettled(Collection<Subnet> ranges) {
    return ranges.stream()
        .filter(
            range ->
                lacksTwin(range, ranges, from, to)
                    || lacksTwin(range, ranges, to, from)
                    || (lostGateways.contains(range.brief()) && isIn(range.brief(), to)))
        .toList();
  }

  private static boolean lacksTwin(
      Subnet range, Collection<Subnet> ranges, List<Subnet> side, List<Subnet> otherSide) {
    for (Subnet subnet : side) {
      if (range.overlaps(subnet) && !otherSide.contains(subnet)) {
        Predicate<Subnet> hasTwin =
            other ->
                other.isIpv4() == subnet.isIpv4()
                    && (range.contains(subnet)
                        ? ranges.stream().anyMatch(each -> each.contains(other))
                        : Subnet.around(subnet.carry(range.toString(), other))
                            .filter(ranges::contains)
                            .isPresent());
        if (otherSide.stream().noneMatch(hasTwin)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Why a text with these ranges, or the network's ID, depends on it. Empty if it does not. */
  Optional<String> concern(Collection<Subnet> ranges, Set<String> ids) {
    List<Subnet> unsettled = unsettled(ranges);
    if (!unsettled.isEmpty()) {
      return Optional.of(
          "names %s, and %s"
              .formatted(
                  Words.list(unsettled.stream().limit(3).map(Subnet::brief).toList()), this));
    }
    return Optional.of("names network " + name + " by its ID, which changes")
        .filter(unused -> ids.contains(oldId));
  }

  @Override
  public String toString() {
    return name
        + (keepsAddresses()
            ? " is made anew"
            : from.equals(to)
                ? " gets another gateway"
                : " moves from "
                    + Words.list(from)
                    + " to "
                    + (to.isEmpty() ? "a subnet that Docker picks" : Words.list(to)));
  }
}
