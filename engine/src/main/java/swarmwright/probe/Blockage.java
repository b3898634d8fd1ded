package swarmwright.probe;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import swarmwright.address.HostPort;
import swarmwright.protocol.Words;
import swarmwright.swarm.Member;

/**
 * A group of blocked hops that one fault explains.
 *
 * @param isMutual whether the way from {@code to} back to {@code from} is blocked too
 */
public record Blockage(
    Extent extent, Set<String> from, Set<String> to, boolean isMutual, Set<Channel> channels) {
  /** How much of the swarm the blockage affects. */
  public enum Extent {
    /** Every path that was tested. */
    EVERYWHERE,
    /** Every port of one node, in one direction at least. */
    CUT_OFF,
    SOME
  }

  public Set<String> nodes() {
    Set<String> nodes = new TreeSet<>(from);
    nodes.addAll(to);
    return nodes;
  }

  /** The node that is {@link Extent#CUT_OFF}. */
  public String cutOff() {
    return (to.size() == 1 ? to : from).iterator().next();
  }

  /** Such as "4789/udp" or "esp". */
  public List<String> ports(ProbeScope scope) {
    List<String> ports = new ArrayList<>();
    for (Channel channel : new TreeSet<>(channels)) {
      switch (channel) {
        case CONTROL -> {
          for (Member member : scope.members()) {
            if (to.contains(member.address()) || (isMutual && from.contains(member.address()))) {
              member.control().map(HostPort::port).ifPresent(port -> ports.add(port + "/tcp"));
            }
          }
        }
        case GOSSIP_TCP -> ports.add(Channel.GOSSIP_PORT + "/tcp");
        case GOSSIP_UDP -> ports.add(Channel.GOSSIP_PORT + "/udp");
        case DATA, OVERLAY, OVERLAY_TCP ->
            ports.add(scope.dataPort() == 0 ? "overlay" : scope.dataPort() + "/udp");
        case ESP -> ports.add("esp");
      }
    }
    return ports.stream().distinct().toList();
  }

  public String describe(ProbeScope scope) {
    String ports = Words.list(ports(scope));
    if (extent == Extent.CUT_OFF) {
      return Words.list(scope.names(Set.of(cutOff())))
          + " is cut off: traffic on "
          + ports
          + " does not pass "
          + where(scope);
    }
    if (channels.equals(Set.of(Channel.OVERLAY))) {
      return "Overlay traffic does not pass " + where(scope) + ", though no port was found closed";
    }
    if (channels.equals(Set.of(Channel.OVERLAY_TCP))) {
      return "Pings cross an overlay " + where(scope) + ", but TCP does not";
    }
    return "Traffic on " + ports + " does not pass " + where(scope) + ", so " + effect();
  }

  private String where(ProbeScope scope) {
    if (extent == Extent.EVERYWHERE) {
      return "between any two nodes";
    }
    String sources = Words.list(scope.names(from));
    String targets = Words.list(scope.names(to));
    if (!isMutual) {
      return "from " + sources + " to " + targets;
    }
    if (from.size() == 1 && to.size() > 1) {
      return "between " + sources + " and each of " + targets;
    }
    return "between " + targets + (from.size() == 1 ? " and " : " and each of ") + sources;
  }

  private String effect() {
    List<String> effects = new ArrayList<>();
    if (channels.contains(Channel.CONTROL)) {
      effects.add("a node cannot connect to that manager again");
    }
    if (channels.stream().anyMatch(Channel::isGossip)) {
      effects.add("updates about containers and services arrive late or never");
    }
    if (channels.contains(Channel.DATA)) {
      effects.add("containers on those nodes cannot talk");
    } else if (channels.contains(Channel.ESP)) {
      effects.add("containers cannot talk on an encrypted overlay");
    }
    return effects.isEmpty() ? "overlays do not work there" : Words.list(effects);
  }
}
