package swarmwright.address;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Picks subnets from a pool. The same needs and the same taken ranges give the same subnets, in
 * whatever order they come.
 */
public final class SubnetPicker {
  /**
   * One subnet that is needed.
   *
   * @param name a unique name for the need
   * @param prefix its length if the pool has room, and {@code tightPrefix} if not
   * @param taken what it must not overlap, besides the other picks
   */
  public record Need(
      String name,
      boolean isIpv4,
      int prefix,
      int tightPrefix,
      Collection<Subnet> taken,
      boolean shrinksLast) {
    public Need(
        String name, boolean isIpv4, int prefix, int tightPrefix, Collection<Subnet> taken) {
      this(name, isIpv4, prefix, tightPrefix, taken, false);
    }

    /**
     * At level 0 each has its full size, and from level 1 its tight size or, if it shrinks last,
     * half as much at each further level.
     */
    int length(int level) {
      return level == 0
          ? prefix
          : shrinksLast ? Math.min(tightPrefix, prefix + level - 1) : tightPrefix;
    }
  }

  private SubnetPicker() {}

  /**
   * Returns the subnets by name, or empty if even the tight sizes do not fit. The largest are
   * placed first, to avoid fragmenting the pool.
   */
  public static Optional<Map<String, Subnet>> pick(List<Need> needs, List<Subnet> pool) {
    int levels =
        2
            + needs.stream()
                .filter(Need::shrinksLast)
                .mapToInt(need -> need.tightPrefix() - need.prefix())
                .max()
                .orElse(0);
    return IntStream.range(0, levels)
        .mapToObj(level -> pick(needs, pool, level))
        .flatMap(Optional::stream)
        .findFirst();
  }

  private static Optional<Map<String, Subnet>> pick(
      List<Need> needs, List<Subnet> pool, int level) {
    List<Need> inOrder = new ArrayList<>(needs);
    inOrder.sort(Comparator.comparing((Need need) -> need.length(level)).thenComparing(Need::name));
    Map<String, Subnet> picks = new TreeMap<>();
    for (Need need : inOrder) {
      List<Subnet> taken = new ArrayList<>(need.taken());
      taken.addAll(picks.values());
      Optional<Subnet> free =
          pool.stream()
              .filter(range -> range.isIpv4() == need.isIpv4())
              .flatMap(range -> range.firstFree(need.length(level), taken).stream())
              .findFirst();
      if (free.isEmpty()) {
        return Optional.empty();
      }
      picks.put(need.name(), free.get());
    }
    return Optional.of(picks);
  }

  /** Why the needs do not fit, in figures. */
  public static String arithmetic(List<Need> needs, List<Subnet> pool) {
    BigInteger total = BigInteger.ZERO;
    List<String> blocks = new ArrayList<>();
    Set<Subnet> inUse = new HashSet<>();
    for (Need need : needs) {
      total = total.add(BigInteger.ONE.shiftLeft((need.isIpv4() ? 32 : 128) - need.tightPrefix()));
      blocks.add("a /" + need.tightPrefix() + " for " + need.name());
      need.taken()
          .forEach(taken -> pool.forEach(range -> range.shared(taken).ifPresent(inUse::add)));
    }
    return "It has "
        + addresses(pool)
        + " addresses, of which "
        + addresses(inUse)
        + " are in use or reserved. This needs "
        + total
        + ", in whole blocks: "
        + String.join(", ", blocks);
  }

  /** Counts the addresses in ranges that may be nested. */
  public static BigInteger addresses(Collection<Subnet> ranges) {
    return outermost(ranges).stream().map(Subnet::size).reduce(BigInteger.ZERO, BigInteger::add);
  }

  /** Returns the ranges that no other range contains. */
  public static Set<Subnet> outermost(Collection<Subnet> ranges) {
    Deque<Subnet> kept = new ArrayDeque<>();
    ranges.stream()
        .sorted(
            Comparator.comparing(Subnet::isIpv4)
                .thenComparing(Subnet::start)
                .thenComparing(Subnet::prefixLength))
        .forEachOrdered(
            range -> {
              if (kept.isEmpty() || !kept.getLast().contains(range)) {
                kept.add(range);
              }
            });
    return new HashSet<>(kept);
  }
}
