package swarmwright.probe;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import swarmwright.probe.Blockage.Extent;

/**
 * Groups blocked hops into as few faults as possible. It looks first for a port that is closed
 * everywhere, then for a node that is cut off, then for a port that is closed on one node. Each hop
 * ends up in exactly one group.
 */
final class BlockageGroups {
  private final ProbeScope scope;
  private final Set<Hop> blocked;

  /** The tested hops that are not explained yet, indexed by both of their nodes. */
  private final Map<String, Set<Hop>> unexplained = new HashMap<>();

  private final Map<List<Object>, Blockage> found = new LinkedHashMap<>();

  BlockageGroups(ProbeScope scope, Set<Hop> tested, Set<Hop> blocked) {
    this.scope = scope;
    this.blocked = new HashSet<>(blocked);
    for (Hop hop : tested) {
      at(hop.from()).add(hop);
      at(hop.to()).add(hop);
    }
  }

  List<Blockage> blockages() {
    if (!blocked.isEmpty()) {
      everywhere();
      // If a worker and a manager cannot reach each other, report the worker as cut off.
      scope.members().stream()
          .sorted(Comparator.comparing(member -> member.control().isPresent()))
          .forEach(member -> cutOff(member.address()));
      for (Channel channel : Channel.values()) {
        scope.members().forEach(member -> closedAt(member.address(), channel));
        groupRemaining(channel);
      }
    }
    return List.copyOf(found.values());
  }

  private void everywhere() {
    Set<Hop> tested = new HashSet<>();
    unexplained.values().forEach(tested::addAll);
    List<Hop> closed = new ArrayList<>();
    for (Channel channel : Channel.values()) {
      List<Hop> hops = matching(tested, hop -> hop.channel() == channel);
      if (areBlocked(hops) && !shareANode(hops)) {
        closed.addAll(hops);
      }
    }
    if (closed.isEmpty()) {
      return;
    }
    // With a single manager, all control hops share a node, so the loop above missed them.
    List<Hop> control = matching(tested, hop -> hop.channel() == Channel.CONTROL);
    if (areBlocked(control)) {
      closed.addAll(control);
    }
    Set<String> nodes = ends(closed, Hop::from);
    nodes.addAll(ends(closed, Hop::to));
    add(Extent.EVERYWHERE, nodes, nodes, true, closed);
  }

  private static boolean shareANode(List<Hop> hops) {
    Hop first = hops.get(0);
    return hops.stream().allMatch(hop -> hop.touches(first.from()))
        || hops.stream().allMatch(hop -> hop.touches(first.to()));
  }

  private void cutOff(String node) {
    List<Hop> in = matching(at(node), hop -> hop.to().equals(node) && !hop.channel().isRoundTrip());
    List<Hop> out =
        matching(at(node), hop -> hop.from().equals(node) && !hop.channel().isRoundTrip());
    boolean receivesNothing = isEveryPortBlocked(in);
    if (!receivesNothing && !isEveryPortBlocked(out)) {
      return;
    }
    List<Hop> hops = matching(at(node), blocked::contains);
    Set<String> others = ends(hops, hop -> hop.from().equals(node) ? hop.to() : hop.from());
    boolean isMutual =
        in.stream().anyMatch(blocked::contains) && out.stream().anyMatch(blocked::contains);
    if (receivesNothing || isMutual) {
      add(Extent.CUT_OFF, others, Set.of(node), isMutual, hops);
    } else if (others.size() > 1) {
      add(Extent.CUT_OFF, Set.of(node), others, false, hops);
    }
  }

  /** One firewall rule can block both gossip ports, so another port must be blocked too. */
  private boolean isEveryPortBlocked(List<Hop> hops) {
    return areBlocked(hops)
        && hops.stream().anyMatch(hop -> hop.channel().isGossip())
        && hops.stream().anyMatch(hop -> !hop.channel().isGossip());
  }

  private void closedAt(String node, Channel channel) {
    List<Hop> in = matching(at(node), hop -> hop.channel() == channel && hop.to().equals(node));
    List<Hop> out = matching(at(node), hop -> hop.channel() == channel && hop.from().equals(node));
    if (in.size() > 1 && areBlocked(in)) {
      Set<String> others = ends(in, Hop::from);
      boolean isMutual = areBlocked(out);
      if (isMutual) {
        others.addAll(ends(out, Hop::to));
        in.addAll(out);
      }
      add(Extent.SOME, others, Set.of(node), isMutual || channel.isRoundTrip(), in);
    } else if (out.size() > 1 && areBlocked(out)) {
      add(Extent.SOME, Set.of(node), ends(out, Hop::to), channel.isRoundTrip(), out);
    }
  }

  /** Groups the sources that cannot reach the same targets, as on one side of a partition. */
  private void groupRemaining(Channel channel) {
    Map<String, Set<String>> targets = new TreeMap<>();
    for (Hop hop : matching(blocked, each -> each.channel() == channel)) {
      targets.computeIfAbsent(hop.from(), unused -> new TreeSet<>()).add(hop.to());
    }
    Map<Set<String>, Set<String>> sources = new LinkedHashMap<>();
    targets.forEach((from, to) -> sources.computeIfAbsent(to, unused -> new TreeSet<>()).add(from));
    sources.forEach(
        (to, from) -> {
          List<Hop> hops = between(from, to, channel);
          boolean isMutual = to.equals(sources.get(from));
          if (isMutual) {
            hops.addAll(between(to, from, channel));
          }
          if (!hops.isEmpty()) {
            add(Extent.SOME, from, to, isMutual || channel.isRoundTrip(), hops);
          }
        });
  }

  private List<Hop> between(Set<String> from, Set<String> to, Channel channel) {
    List<Hop> hops = new ArrayList<>();
    from.forEach(source -> to.forEach(target -> hops.add(new Hop(source, target, channel))));
    return matching(hops, blocked::contains);
  }

  /** Channels that are blocked between the same nodes are one fault. */
  private void add(
      Extent extent, Set<String> from, Set<String> to, boolean isMutual, List<Hop> hops) {
    List<Object> key = List.of(extent, from, to, isMutual);
    Set<Channel> channels = EnumSet.noneOf(Channel.class);
    if (found.containsKey(key)) {
      channels.addAll(found.get(key).channels());
    }
    for (Hop hop : hops) {
      channels.add(hop.channel());
      blocked.remove(hop);
      at(hop.from()).remove(hop);
      at(hop.to()).remove(hop);
    }
    found.put(key, new Blockage(extent, from, to, isMutual, channels));
  }

  private Set<Hop> at(String node) {
    return unexplained.computeIfAbsent(node, unused -> new HashSet<>());
  }

  private boolean areBlocked(List<Hop> hops) {
    return !hops.isEmpty() && blocked.containsAll(hops);
  }

  private static List<Hop> matching(Collection<Hop> hops, Predicate<Hop> test) {
    return new ArrayList<>(hops.stream().filter(test).toList());
  }

  private static Set<String> ends(List<Hop> hops, Function<Hop, String> end) {
    return new TreeSet<>(hops.stream().map(end).toList());
  }
}
