package swarmwright.fake;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import swarmwright.docker.Docker;
import swarmwright.docker.Network;
import swarmwright.probe.Channel;
import swarmwright.probe.Hop;
import swarmwright.probe.Leg;
import swarmwright.probe.ProbeScope;
import swarmwright.probe.Received;
import swarmwright.probe.Sent;
import swarmwright.probe.Wire;
import swarmwright.swarm.Member;

/**
 * Links between nodes, which show a probe what real ones would: an echo needs both directions, and
 * only its receiver knows of a datagram. ProbeIT holds real kernels to the same findings.
 */
public final class FakeWire implements Wire {
  private static final int LINK_MTU = 9000;

  /** How many rounds of packets have been sent. */
  public int rounds;

  /** How often a node has tried the ingress network by itself. */
  public int explorations;

  /** False for an engine that runs on another machine. */
  public boolean isOnNodes = true;

  private final Supplier<List<String>> addresses;
  private Predicate<Hop> isBlocked = hop -> false;
  private String narrowNode = "";
  private int narrowMtu;

  /** {@code addresses} are those of the nodes that gossip knows. */
  public FakeWire(Supplier<List<String>> addresses) {
    this.addresses = addresses;
  }

  public void block(Predicate<Hop> hops) {
    isBlocked = isBlocked.or(hops);
  }

  /** From now on, that node's switch port drops what is larger. */
  public void narrow(String node, int mtu) {
    narrowNode = node;
    narrowMtu = mtu;
  }

  @Override
  public boolean startsAt(Docker docker) {
    return isOnNodes;
  }

  @Override
  public Sent send(Docker docker, Member self, ProbeScope scope) {
    rounds++;
    List<Member> peers = scope.peersOf(self);
    List<Leg> legs = new ArrayList<>();
    for (Member other : scope.members()) {
      Map<Channel, Boolean> passed = new EnumMap<>(Channel.class);
      Optional<Leg.Quality> quality = Optional.empty();
      if (other.control().isPresent() && !other.equals(self)) {
        passed.put(Channel.CONTROL, passes(self.address(), other.address(), Channel.CONTROL));
      }
      if (peers.contains(other)) {
        passed.put(Channel.GOSSIP_TCP, passes(self.address(), other.address(), Channel.GOSSIP_TCP));
        Leg crossing = cross(self.address(), other.address());
        passed.putAll(crossing.passed());
        quality = crossing.quality();
      }
      legs.add(new Leg(other.address(), passed, quality));
    }
    return new Sent(
        new Sent.Origin("eth0", "", true, true),
        new Sent.Datagrams(Set.of(self.address()), 40000, 0),
        legs,
        new HashSet<>(),
        List.of(),
        List.of(),
        List.of());
  }

  private Leg cross(String from, String to) {
    if (!passes(from, to, Channel.DATA) || !passes(to, from, Channel.DATA)) {
      return new Leg(to, Map.of(Channel.OVERLAY, false), Optional.empty());
    }
    boolean isNarrow = from.equals(narrowNode) || to.equals(narrowNode);
    return new Leg(
        to,
        Map.of(Channel.OVERLAY, true, Channel.OVERLAY_TCP, passes(from, to, Channel.OVERLAY_TCP)),
        Optional.of(new Leg.Quality(0, 100, isNarrow ? narrowMtu : LINK_MTU, false, isNarrow)));
  }

  @Override
  public Received collect(Docker docker, Member self, ProbeScope scope, Map<String, Sent> sent) {
    List<Hop> arrived = new ArrayList<>();
    List<Hop> missing = new ArrayList<>();
    for (Member peer : scope.peersOf(self)) {
      for (Channel channel : List.of(Channel.GOSSIP_UDP, Channel.DATA)) {
        Hop hop = new Hop(peer.address(), self.address(), channel);
        if (sent.containsKey(peer.address())) {
          (isBlocked.test(hop) ? missing : arrived).add(hop);
        }
      }
    }
    return new Received(arrived, missing, List.of());
  }

  @Override
  public Exploration explore(Docker docker) {
    explorations++;
    String self = docker.info().nodeAddress();
    List<Leg> legs = new ArrayList<>();
    addresses.get().stream()
        .filter(other -> !other.equals(self))
        .forEach(other -> legs.add(cross(self, other)));
    int mtu =
        docker.networks().list().stream()
            .filter(Network::isIngress)
            .map(ingress -> ingress.spec().mtu())
            .findFirst()
            .orElse(0);
    return new Exploration(mtu, legs);
  }

  private boolean passes(String from, String to, Channel channel) {
    return !isBlocked.test(new Hop(from, to, channel));
  }
}
