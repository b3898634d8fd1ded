package swarmwright.probe;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import swarmwright.protocol.Words;
import swarmwright.swarm.Member;

/** Combines the senders' and the receivers' results, to say whether each tested hop works. */
public final class Paths {
  private final ProbeScope scope;
  private final Map<String, Sent> sent = new TreeMap<>();
  private final Map<String, Received> received = new TreeMap<>();
  private final Map<Hop, Boolean> hops = new LinkedHashMap<>();

  /** Both maps are keyed by node address. */
  public Paths(ProbeScope scope, Map<String, Sent> sent, Map<String, Received> received) {
    this.scope = scope;
    for (Member member : scope.members()) {
      String node = member.address();
      Optional.ofNullable(sent.get(node)).ifPresent(result -> this.sent.put(node, result));
      Optional.ofNullable(received.get(node)).ifPresent(result -> this.received.put(node, result));
    }
    for (Received result : this.received.values()) {
      result.arrived().forEach(hop -> hops.put(hop, true));
      result.missing().forEach(hop -> hops.put(hop, false));
    }
    this.sent.forEach(this::add);
    for (Map.Entry<Hop, Boolean> entry : Map.copyOf(hops).entrySet()) {
      Hop hop = entry.getKey();
      // Working overlay traffic proves the data port, whatever became of the test datagram.
      if (hop.channel() == Channel.OVERLAY && entry.getValue()) {
        hops.put(new Hop(hop.from(), hop.to(), Channel.DATA), true);
        hops.put(new Hop(hop.to(), hop.from(), Channel.DATA), true);
      }
    }
  }

  private void add(String node, Sent result) {
    for (Leg leg : result.legs()) {
      leg.passed().forEach((channel, passed) -> hops.put(new Hop(node, leg.to(), channel), passed));
    }
    for (String stranger : result.strangers()) {
      if (origin(stranger).filter(Sent.Origin::holdsIngress).isPresent()) {
        hops.putIfAbsent(new Hop(node, stranger, Channel.OVERLAY), false);
      }
    }
  }

  public ProbeScope scope() {
    return scope;
  }

  /** By the sender's address. */
  public Map<String, Sent> sent() {
    return Collections.unmodifiableMap(sent);
  }

  public Map<Hop, Boolean> hops() {
    return Collections.unmodifiableMap(hops);
  }

  public Optional<Sent.Origin> origin(String node) {
    return Optional.ofNullable(sent.get(node)).map(Sent::origin);
  }

  /** The hops that fail, less those that fail only because another does. */
  public Set<Hop> causes() {
    Set<String> outOfGossip = new HashSet<>();
    Set<Hop> failed = new LinkedHashSet<>(hops.keySet());
    failed.removeIf(hop -> hops.getOrDefault(hop, true));
    for (Hop hop : failed) {
      if (hop.channel().isGossip()) {
        outOfGossip.add(hop.from());
        outOfGossip.add(hop.to());
      }
    }
    failed.removeIf(hop -> isSymptom(hop, outOfGossip));
    return failed;
  }

  private boolean isSymptom(Hop hop, Set<String> outOfGossip) {
    boolean needsGossip = hop.channel() == Channel.OVERLAY || hop.channel() == Channel.ESP;
    if (needsGossip && outOfGossip.contains(hop.from()) && outOfGossip.contains(hop.to())) {
      return true;
    }
    return hop.channel() == Channel.OVERLAY
        && !(hops.getOrDefault(new Hop(hop.from(), hop.to(), Channel.DATA), true)
            && hops.getOrDefault(new Hop(hop.to(), hop.from(), Channel.DATA), true));
  }

  public List<Blockage> blockages() {
    return blockagesAmong(causes());
  }

  public List<Blockage> blockagesAmong(Set<Hop> blocked) {
    return new BlockageGroups(scope, hops.keySet(), blocked).blockages();
  }

  /** The paths on which an overlay with this MTU loses its large packets. */
  public Optional<Bottleneck> bottleneck(int mtu) {
    Map<Hop, Integer> narrow = new LinkedHashMap<>();
    sent.forEach(
        (node, result) -> {
          for (Leg leg : result.legs()) {
            leg.quality()
                .filter(quality -> quality.losesPacketsOf(mtu))
                .ifPresent(
                    quality -> narrow.put(new Hop(node, leg.to(), Channel.OVERLAY), quality.mtu()));
          }
        });
    return narrow.isEmpty() ? Optional.empty() : Optional.of(Bottleneck.of(narrow, mtu));
  }

  /** One sentence for each reason why something was not tested, with the nodes that gave it. */
  public List<String> untested() {
    Map<String, Set<String>> nodes = new TreeMap<>();
    for (Member member : scope.members()) {
      Sent result = sent.get(member.address());
      List<String> reasons =
          new ArrayList<>(
              result == null ? List.of("nothing was sent: it took no part") : result.untested());
      reasons.addAll(received.getOrDefault(member.address(), Received.NOTHING).untested());
      reasons.forEach(
          why -> nodes.computeIfAbsent(why, unused -> new TreeSet<>()).add(member.address()));
    }
    List<String> sentences = new ArrayList<>();
    nodes.forEach(
        (why, where) ->
            sentences.add("On " + Words.list(scope.names(where)) + ", " + Words.sentence(why)));
    return sentences;
  }
}
