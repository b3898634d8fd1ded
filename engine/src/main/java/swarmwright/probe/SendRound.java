package swarmwright.probe;

import java.io.IOException;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import swarmwright.docker.Docker;
import swarmwright.swarm.Member;

/** One node's round of sending. All its tests run at once, so the slowest sets the time. */
final class SendRound {
  private final Docker docker;
  private final Member self;
  private final ProbeScope scope;
  private final List<CompletableFuture<Leg>> running = new ArrayList<>();
  private final Set<String> strangers = new TreeSet<>();
  private final Set<String> untested = new LinkedHashSet<>();

  SendRound(Docker docker, Member self, ProbeScope scope) {
    this.docker = docker;
    this.self = self;
    this.scope = scope;
  }

  Sent send() {
    List<Member> peers = scope.peersOf(self);
    for (Member other : scope.members()) {
      if (!other.address().equals(self.address())) {
        other.control().ifPresent(at -> connect(other, Channel.CONTROL, at.host(), at.port()));
      }
    }
    peers.forEach(peer -> connect(peer, Channel.GOSSIP_TCP, peer.address(), Channel.GOSSIP_PORT));
    List<Overlay> overlays = overlays();
    peers.forEach(peer -> cross(peer, overlays));
    Map<Target, Boolean> services = new ServiceTrials(docker, self, untested).of(scope.targets());

    List<Leg> pieces = new ArrayList<>(running.stream().map(CompletableFuture::join).toList());
    // Send the datagrams last, because a peer's conntrack table keeps them only briefly.
    Sent.Datagrams datagrams = datagrams(pieces);
    return new Sent(
        new Sent.Origin(
            Sockets.linkWith(self.dataAddress()).map(NetworkInterface::getName).orElse(""),
            KernelWire.firstLine("/sys/class/dmi/id/sys_vendor"),
            Sockets.linkWith(self.address()).isPresent(),
            overlays.stream().anyMatch(Overlay::isIngress)),
        datagrams,
        merged(pieces),
        strangers,
        List.copyOf(services.keySet()),
        services.keySet().stream().filter(target -> !services.getOrDefault(target, true)).toList(),
        List.copyOf(untested));
  }

  private void connect(Member peer, Channel channel, String address, int port) {
    running.add(
        Sockets.start(() -> Leg.of(peer.address(), channel, Sockets.accepts(address, port))));
  }

  private List<Overlay> overlays() {
    List<Overlay> usable = new ArrayList<>();
    try {
      for (Overlay overlay : Overlay.onNode(docker)) {
        if (overlay.canBeTested()) {
          usable.add(overlay);
        } else {
          untested.add(
              "ESP was not tested: the kernel has set up no IPsec, without which an encrypted"
                  + " overlay carries nothing");
        }
      }
      if (usable.isEmpty() && untested.isEmpty()) {
        untested.add("overlay traffic was not tested: no overlay's sandbox is to be seen there");
      }
    } catch (IOException e) {
      untested.add(
          "overlay traffic was not tested: entering Docker's namespaces needs root ("
              + e.getMessage()
              + ")");
    }
    return usable;
  }

  /** Tests one plain overlay and one encrypted overlay, where both nodes are attached to one. */
  private void cross(Member peer, List<Overlay> overlays) {
    Set<Channel> crossed = new HashSet<>();
    for (Overlay overlay : overlays) {
      if (!overlay.endpoints().containsKey(peer.dataAddress())) {
        if (overlay.isIngress()) {
          strangers.add(peer.address());
        }
      } else if (crossed.add(overlay.channel())) {
        running.add(
            Sockets.start(
                () -> {
                  Leg leg = OverlayTraffic.to(peer.dataAddress(), overlay);
                  return new Leg(peer.address(), leg.passed(), leg.quality());
                }));
      }
    }
  }

  private Sent.Datagrams datagrams(List<Leg> pieces) {
    if (scope.dataPort() == 0) {
      untested.add("the data-path port was not tested: no manager could say which it is");
    }
    try {
      Set<Hop> refused = new HashSet<>();
      Sent.Datagrams sent = Datagrams.send(self, scope, refused);
      refused.forEach(hop -> pieces.add(Leg.of(hop.to(), hop.channel(), false)));
      return sent;
    } catch (IOException e) {
      untested.add("outgoing UDP was not tested (" + e.getMessage() + ")");
      return new Sent.Datagrams(Set.of(), 0, 0);
    }
  }

  /** One leg for each peer. Of two overlays, the one with the worse result counts. */
  private static List<Leg> merged(List<Leg> pieces) {
    Map<String, Map<Channel, Boolean>> passed = new TreeMap<>();
    Map<String, Leg.Quality> qualities = new HashMap<>();
    for (Leg piece : pieces) {
      Map<Channel, Boolean> results =
          passed.computeIfAbsent(piece.to(), unused -> new EnumMap<>(Channel.class));
      piece
          .passed()
          .forEach((channel, works) -> results.merge(channel, works, Boolean::logicalAnd));
      piece.quality().ifPresent(quality -> qualities.merge(piece.to(), quality, SendRound::worse));
    }
    List<Leg> legs = new ArrayList<>();
    passed.forEach(
        (to, results) -> legs.add(new Leg(to, results, Optional.ofNullable(qualities.get(to)))));
    return legs;
  }

  private static Leg.Quality worse(Leg.Quality first, Leg.Quality next) {
    return next.dropsLarger() && next.mtu() < first.mtu() ? next : first;
  }
}
