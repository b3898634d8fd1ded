package swarmwright.probe;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import swarmwright.platform.Conntrack;
import swarmwright.platform.HostNetwork;
import swarmwright.swarm.Member;

/**
 * Tests the two UDP ports, one direction at a time. Neither answers a stranger, so one node sends,
 * and the other then looks in its table of connections.
 */
final class Datagrams {
  private static final int COPIES = 3;

  /** A VXLAN header for network 0, which Docker never uses, and an empty frame. */
  private static final byte[] PAYLOAD = {
    8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
  };

  /** For clocks that differ, and for the time that the sending took. */
  private static final Duration MARGIN = Duration.ofSeconds(5);

  private Datagrams() {}

  private static List<Channel> channels(ProbeScope scope) {
    return scope.dataPort() == 0
        ? List.of(Channel.GOSSIP_UDP)
        : List.of(Channel.GOSSIP_UDP, Channel.DATA);
  }

  private static InetSocketAddress destination(Member node, Channel channel, ProbeScope scope) {
    return channel == Channel.DATA
        ? new InetSocketAddress(node.dataAddress(), scope.dataPort())
        : new InetSocketAddress(node.address(), Channel.GOSSIP_PORT);
  }

  /** Adds to {@code refused} the hops that this node's own kernel would not send on. */
  static Sent.Datagrams send(Member self, ProbeScope scope, Set<Hop> refused) throws IOException {
    Set<String> sources = new TreeSet<>();
    long now = System.currentTimeMillis();
    try (DatagramSocket socket = new DatagramSocket()) {
      for (Member peer : scope.peersOf(self)) {
        for (Channel channel : channels(scope)) {
          InetSocketAddress to = destination(peer, channel, scope);
          Sockets.sourceFor(to.getHostString()).ifPresent(own -> sources.add(own.getHostAddress()));
          try {
            for (int i = 0; i < COPIES; i++) {
              socket.send(new DatagramPacket(PAYLOAD, PAYLOAD.length, to));
            }
          } catch (IOException e) {
            refused.add(new Hop(self.address(), peer.address(), channel));
          }
        }
      }
      return new Sent.Datagrams(sources, socket.getLocalPort(), now);
    }
  }

  static Received collect(Member self, ProbeScope scope, Map<String, Sent> sent) {
    List<Hop> arrived = new ArrayList<>();
    List<Hop> missing = new ArrayList<>();
    Set<String> untested = new LinkedHashSet<>();
    try (Conntrack table = new Conntrack()) {
      long oldest = System.currentTimeMillis() - Conntrack.memory().minus(MARGIN).toMillis();
      for (Channel channel : channels(scope)) {
        InetSocketAddress own = destination(self, channel, scope);
        boolean remembers = remembersOwn(table, self, channel, scope, sent);
        for (Member peer : scope.peersOf(self)) {
          Sent theirs = sent.get(peer.address());
          if (theirs == null || theirs.datagrams().port() == 0) {
            continue;
          }
          Hop hop = new Hop(peer.address(), self.address(), channel);
          if (hasAny(
              table, sourcesOf(peer, theirs, scope), theirs.datagrams().port(), aliases(own))) {
            arrived.add(hop);
          } else if (theirs.datagrams().sentAtMillis() < oldest) {
            untested.add(
                "some UDP traffic was not tested: the kernel had forgotten it by the time it was"
                    + " asked. Check the clocks, and for an audit give Ansible more forks");
          } else if (remembers) {
            missing.add(hop);
          } else {
            untested.add(
                own.getPort() + "/udp was not tested: the kernel keeps no record of that traffic");
          }
        }
      }
    } catch (IOException e) {
      return new Received(
          List.of(),
          List.of(),
          List.of(
              "incoming UDP was not tested: reading the table of connections needs root ("
                  + e.getMessage()
                  + ")"));
    }
    return new Received(arrived, missing, List.copyOf(untested));
  }

  /** A missing entry proves nothing if this node's own datagrams are missing too. */
  private static boolean remembersOwn(
      Conntrack table, Member self, Channel channel, ProbeScope scope, Map<String, Sent> sent)
      throws IOException {
    Sent own = sent.get(self.address());
    if (own == null) {
      return false;
    }
    List<InetSocketAddress> sentTo = new ArrayList<>();
    for (Member peer : scope.peersOf(self)) {
      boolean wasRefused =
          own.legs().stream()
              .anyMatch(
                  leg -> leg.to().equals(peer.address()) && leg.passed().containsKey(channel));
      if (!wasRefused) {
        sentTo.add(destination(peer, channel, scope));
      }
    }
    return sentTo.isEmpty()
        || hasAny(table, own.datagrams().sources(), own.datagrams().port(), sentTo);
  }

  /** Behind NAT, a datagram comes from another address than it left with. */
  private static Set<String> sourcesOf(Member peer, Sent sent, ProbeScope scope) {
    Set<String> sources = new TreeSet<>(sent.datagrams().sources());
    sources.addAll(List.of(peer.address(), peer.dataAddress()));
    sources.add(scope.seenFrom().getOrDefault(peer.id(), ""));
    sources.remove("");
    return sources;
  }

  /** Behind NAT, it also arrives at another address than it was sent to. */
  private static List<InetSocketAddress> aliases(InetSocketAddress own) {
    if (Sockets.linkWith(own.getHostString()).isPresent()) {
      return List.of(own);
    }
    return HostNetwork.links().stream()
        .flatMap(link -> link.addresses().stream())
        .map(address -> new InetSocketAddress(address, own.getPort()))
        .toList();
  }

  private static boolean hasAny(
      Conntrack table, Set<String> sources, int port, List<InetSocketAddress> destinations)
      throws IOException {
    for (String source : sources) {
      for (InetSocketAddress to : destinations) {
        if (table.hasDatagram(InetAddress.getByName(source), port, to.getAddress(), to.getPort())) {
          return true;
        }
      }
    }
    return false;
  }
}
