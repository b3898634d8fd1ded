package swarmwright.address;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Every range in use in a swarm, now or as a plan intends, and which of them collide. */
public final class AddressSpace {
  private final List<Claim> claims;
  private final Map<Claim, List<Claim>> collisions = new HashMap<>();

  /**
   * Two subnets are either nested or disjoint, so in address order each can overlap only those that
   * enclose it.
   */
  public AddressSpace(Collection<Claim> all) {
    claims =
        all.stream()
            .distinct()
            .sorted(
                Comparator.comparing((Claim claim) -> !claim.subnet().isIpv4())
                    .thenComparing(claim -> claim.subnet().start())
                    .thenComparing(claim -> claim.subnet().prefixLength()))
            .toList();
    List<Claim> enclosing = new ArrayList<>();
    for (Claim claim : claims) {
      enclosing.removeIf(outer -> !outer.subnet().contains(claim.subnet()));
      for (Claim outer : enclosing) {
        if (outer.collidesWith(claim)) {
          collisions.computeIfAbsent(outer, unused -> new ArrayList<>()).add(claim);
          collisions.computeIfAbsent(claim, unused -> new ArrayList<>()).add(outer);
        }
      }
      enclosing.add(claim);
    }
  }

  /** In address order. */
  public List<Claim> claims() {
    return claims;
  }

  /** Returns the claims that collide with this one. */
  public List<Claim> collisionsOf(Claim claim) {
    return collisions.getOrDefault(claim, List.of());
  }

  /** The next subnet of the same size that {@code claim} could move to. */
  public Optional<Subnet> nextFree(Claim claim, List<Claim> reserved) {
    return claim
        .subnet()
        .nextFree(
            Stream.concat(claims.stream(), reserved.stream())
                .filter(other -> !other.equals(claim))
                .map(Claim::subnet)
                .toList());
  }
}
