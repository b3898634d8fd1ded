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
 * Tests the two UDP ports in each direction. Docker does not reply on either port, so one node
 * sends datagrams and the other then looks for them in its conntrack table.
 */
final class Datagrams {
  private static final int COPIES = 3;

  /** A VXLAN header for network 0, which Docker never uses, and an empty frame. */
  private static final byte[] PAYLOAD = {
    8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
  };

  /** Allows for clock skew and for the time that the sending took. */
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

  /** Sends to each peer, and adds to {@code refused} the hops that the local kernel rejected. */
  static Sent.Datagrams send(Member self, ProbeScope scope, Set<Hop> refused) throws IOException {
    Set<String> sources = new TreeSet<>();
    long now = System.currentTimeMillis();
    try (DatagramSocket socket = new DatagramSocket()) {
      for (Member peer : scope.peersOf(self)) {
        for (Channel channel : channels(scope)) {
          InetSocketAddress to = destination(peer, channel, scope);
          Sockets.sourceFor(to.getHostString())
              .ifPresent(local -> sources.add(local.getHostAddress()));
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
        InetSocketAddress local = destination(self, channel, scope);
        boolean isTracked = tracksOwnDatagrams(table, self, channel, scope, sent);
        for (Member peer : scope.peersOf(self)) {
          Sent peerSent = sent.get(peer.address());
          if (peerSent == null || peerSent.datagrams().port() == 0) {
            continue;
          }
          Hop hop = new Hop(peer.address(), self.address(), channel);
          if (hasAny(
              table,
              sourcesOf(peer, peerSent, scope),
              peerSent.datagrams().port(),
              aliases(local))) {
            arrived.add(hop);
          } else if (peerSent.datagrams().sentAtMillis() < oldest) {
            untested.add(
                "some UDP traffic was not tested: the kernel had forgotten it by the time it was"
                    + " asked. Check the clocks, and for an audit give Ansible more forks");
          } else if (isTracked) {
            missing.add(hop);
          } else {
            untested.add(
                local.getPort()
                    + "/udp was not tested: the kernel keeps no record of that traffic");
          }
        }
      }
    } catch (IOException e) {
      String reason = "incoming UDP was not tested: reading the table of connections needs root";
      return new Received(List.of(), List.of(), List.of(reason + " (" + e.getMessage() + ")"));
    }
    return new Received(arrived, missing, List.copyOf(untested));
  }

  /** Whether conntrack has this node's own datagrams. If not, a missing entry proves nothing. */
  private static boolean tracksOwnDatagrams(
      Conntrack table, Member self, Channel channel, ProbeScope scope, Map<String, Sent> sent)
      throws IOException {
    Sent local = sent.get(self.address());
    if (local == null) {
      return false;
    }
    List<InetSocketAddress> sentTo = new ArrayList<>();
    for (Member peer : scope.peersOf(self)) {
      boolean wasRefused =
          local.legs().stream()
              .anyMatch(
                  leg -> leg.to().equals(peer.address()) && leg.passed().containsKey(channel));
      if (!wasRefused) {
        sentTo.add(destination(peer, channel, scope));
      }
    }
    return sentTo.isEmpty()
        || hasAny(table, local.datagrams().sources(), local.datagrams().port(), sentTo);
  }

  /** Lists the peer's possible source addresses, since NAT may rewrite them. */
  private static Set<String> sourcesOf(Member peer, Sent sent, ProbeScope scope) {
    Set<String> sources = new TreeSet<>(sent.datagrams().sources());
    sources.addAll(List.of(peer.address(), peer.dataAddress()));
    sources.add(scope.seenFrom().getOrDefault(peer.id(), ""));
    sources.remove("");
    return sources;
  }

  /** Lists this node's possible destination addresses, since NAT may rewrite them. */
  private static List<InetSocketAddress> aliases(InetSocketAddress local) {
    if (Sockets.linkWith(local.getHostString()).isPresent()) {
      return List.of(local);
    }
    return HostNetwork.links().stream()
        .flatMap(link -> link.addresses().stream())
        .map(address -> new InetSocketAddress(address, local.getPort()))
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
