package swarmwright.probe;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import swarmwright.address.HostPort;
import swarmwright.fake.FakeWire;
import swarmwright.probe.Blockage.Extent;
import swarmwright.swarm.Member;

/** One fault is one finding, in a swarm of any size, sampled or not. */
class DiagnosisTest {
  private static final List<Channel> PORTS =
      List.of(Channel.GOSSIP_TCP, Channel.GOSSIP_UDP, Channel.DATA);

  private final FakeWire wire = new FakeWire(List::of);
  private ProbeScope scope;
  private Random random;

  private void form(int size, long seed) {
    random = new Random(seed);
    int managers = 1 + 2 * random.nextInt(size < 5 ? 1 : 3);
    List<Member> members = new ArrayList<>();
    Map<String, String> seenFrom = new HashMap<>();
    for (int i = 1; i <= size; i++) {
      String address = "198.18.0." + i;
      Optional<HostPort> control = i <= managers ? HostPort.parse(address) : Optional.empty();
      members.add(new Member("id" + i, "n" + i, address, address, control));
      seenFrom.put("id" + i, address);
    }
    scope = new ProbeScope(List.of(), seenFrom, 4789, 1500, List.of()).with(members);
  }

  private Member anyNode() {
    return scope.members().get(random.nextInt(scope.members().size()));
  }

  private Paths probe(FakeWire links, UnaryOperator<Sent> edit) {
    Map<String, Sent> sent = new HashMap<>();
    Map<String, Received> received = new HashMap<>();
    scope
        .members()
        .forEach(node -> sent.put(node.address(), edit.apply(links.send(null, node, scope))));
    scope
        .members()
        .forEach(node -> received.put(node.address(), links.collect(null, node, scope, sent)));
    return new Paths(scope, sent, received);
  }

  private Blockage only(FakeWire links) {
    List<Blockage> found = probe(links, sent -> sent).blockages();
    assertThat(found).hasSize(1);
    return found.get(0);
  }

  @Property(tries = 20, seed = "1")
  void aHealthySwarmShowsNothingAndItsCostIsLinear(
      @ForAll @IntRange(min = 1, max = 120) int size, @ForAll long seed) {
    form(size, seed);
    Paths paths = probe(wire, sent -> sent);
    assertThat(paths.blockages()).isEmpty();
    assertThat(paths.bottleneck(1500)).isEmpty();
    assertThat(paths.hops().size()).isLessThanOrEqualTo(size * (5 * (size > 20 ? 8 : 19) + 5));
  }

  @Property(tries = 60, seed = "2")
  void aPortDroppedOneWayIsNamedWithItsDirection(
      @ForAll @IntRange(min = 2, max = 40) int size, @ForAll long seed) {
    form(size, seed);
    Member from = anyNode();
    List<Member> peers = scope.peersOf(from);
    Member to = peers.get(random.nextInt(peers.size()));
    Channel channel = PORTS.get(random.nextInt(PORTS.size()));
    FakeWire links = new FakeWire(List::of);
    links.block(new Hop(from.address(), to.address(), channel)::equals);
    assertThat(only(links))
        .isEqualTo(
            new Blockage(
                Extent.SOME, Set.of(from.address()), Set.of(to.address()), false, Set.of(channel)));
  }

  @Property(tries = 60, seed = "3")
  void aPortClosedAtOneNodeIsOneFault(
      @ForAll @IntRange(min = 3, max = 40) int size, @ForAll long seed, @ForAll boolean bothWays) {
    form(size, seed);
    String node = anyNode().address();
    Channel channel = PORTS.get(random.nextInt(PORTS.size()));
    FakeWire links = new FakeWire(List::of);
    links.block(
        hop -> hop.channel() == channel && (bothWays ? hop.touches(node) : hop.to().equals(node)));
    Blockage found = only(links);
    assertThat(found.to()).containsExactly(node);
    assertThat(found.channels()).containsExactly(channel);
    assertThat(found.isMutual()).isEqualTo(bothWays);
  }

  @Property(tries = 60, seed = "4")
  void aNodeThatIsCutOffIsOneFault(
      @ForAll @IntRange(min = 3, max = 40) int size,
      @ForAll long seed,
      @ForAll @IntRange(max = 2) int way) {
    form(size, seed);
    String node = anyNode().address();
    FakeWire links = new FakeWire(List::of);
    links.block(
        hop -> (way != 0 && hop.from().equals(node)) || (way != 1 && hop.to().equals(node)));
    Blockage found = only(links);
    assertThat(found.extent()).isEqualTo(Extent.CUT_OFF);
    assertThat(found.cutOff()).isEqualTo(node);
  }

  @Property(tries = 30, seed = "5")
  void portsClosedEverywhereAreOneFault(
      @ForAll @IntRange(min = 3, max = 40) int size, @ForAll long seed) {
    form(size, seed);
    Set<Channel> closed = EnumSet.copyOf(PORTS.subList(random.nextInt(3), 3));
    FakeWire links = new FakeWire(List::of);
    links.block(hop -> closed.contains(hop.channel()));
    Blockage found = only(links);
    assertThat(found.extent()).isEqualTo(Extent.EVERYWHERE);
    assertThat(found.channels()).isEqualTo(closed);
  }

  @Property(tries = 100, seed = "6")
  void whateverIsBlockedIsInSomeFindingAndNothingElseIs(
      @ForAll @IntRange(min = 2, max = 24) int size,
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 90) int percent) {
    form(size, seed);
    Map<Hop, Boolean> blocked = new HashMap<>();
    FakeWire links = new FakeWire(List::of);
    links.block(
        hop ->
            !hop.channel().isRoundTrip()
                && blocked.computeIfAbsent(hop, unused -> random.nextInt(100) < percent));
    Paths paths = probe(links, sent -> sent);
    List<Blockage> found = paths.blockages();
    blocked.values().removeIf(isBlocked -> !isBlocked);
    assertThat(paths.causes()).isEqualTo(blocked.keySet());
    assertThat(blocked.keySet())
        .allMatch(hop -> found.stream().anyMatch(each -> covers(each, hop)));
    assertThat(found)
        .allMatch(each -> blocked.keySet().stream().anyMatch(hop -> covers(each, hop)));
  }

  private static boolean covers(Blockage blockage, Hop hop) {
    return blockage.channels().contains(hop.channel())
        && ((blockage.from().contains(hop.from()) && blockage.to().contains(hop.to()))
            || (blockage.isMutual()
                && blockage.from().contains(hop.to())
                && blockage.to().contains(hop.from())));
  }

  @Property(tries = 30, seed = "7")
  void aNarrowPortIsNamedOnlyIfAnOverlayNeedsMore(
      @ForAll @IntRange(min = 3, max = 40) int size,
      @ForAll long seed,
      @ForAll @IntRange(min = 600, max = 1499) int mtu) {
    form(size, seed);
    String node = anyNode().address();
    FakeWire links = new FakeWire(List::of);
    links.narrow(node, mtu);
    Paths paths = probe(links, sent -> sent);
    assertThat(paths.bottleneck(1500).orElseThrow().to()).containsExactly(node);
    assertThat(paths.bottleneck(1500).orElseThrow().mtu()).isEqualTo(mtu);
    assertThat(paths.bottleneck(mtu)).isEmpty();
  }

  @Example
  void aPartitionIsOneFault() {
    form(6, 0);
    Set<String> side = Set.of("198.18.0.1", "198.18.0.2", "198.18.0.3");
    wire.block(
        hop ->
            hop.channel() == Channel.DATA && side.contains(hop.from()) != side.contains(hop.to()));
    assertThat(only(wire).describe(scope)).contains("n1, n2 and n3", "n4, n5 and n6", "4789/udp");
  }

  private String remedy(Sent.Origin origin) {
    Paths paths =
        probe(
            wire,
            sent ->
                new Sent(
                    origin,
                    sent.datagrams(),
                    sent.legs(),
                    Set.of(),
                    List.of(),
                    List.of(),
                    List.of()));
    assertThat(paths.blockages()).hasSize(1);
    return new Remedies(paths).of(paths.blockages().get(0));
  }

  @Example
  void theHypervisorIsBlamedOnlyForItsOwnPort() {
    form(3, 0);
    wire.block(hop -> hop.channel() == Channel.DATA);
    Sent.Origin guest = new Sent.Origin("ens192", "VMware, Inc.", true, true);
    assertThat(remedy(guest)).contains("VMware", "data_path_port");
    assertThat(remedy(new Sent.Origin("eth0", "QEMU", true, true))).startsWith("A firewall rule");
    scope = new ProbeScope(scope.members(), scope.seenFrom(), 7789, 1500, List.of());
    assertThat(remedy(guest)).doesNotContain("VMware").contains("Allow 7789/udp");
  }

  @Example
  void pingsThatPassWhereTcpDoesNotPointToChecksumOffload() {
    form(3, 0);
    wire.block(hop -> hop.channel() == Channel.OVERLAY_TCP);
    assertThat(remedy(new Sent.Origin("ens192", "", true, true)))
        .contains("ethtool -K ens192 tx-checksum-ip-generic off");
  }

  @Example
  void aNodeThatConnectsFromAnotherAddressThanItAdvertisesIsToldSo() {
    form(3, 0);
    wire.block(hop -> hop.to().equals("198.18.0.3"));
    Sent.Origin plain = new Sent.Origin("eth0", "", true, true);
    assertThat(remedy(plain)).doesNotContain("advertise");
    scope = new ProbeScope(scope.members(), Map.of("id3", "203.0.113.7"), 4789, 1500, List.of());
    assertThat(remedy(plain)).contains("n3 advertises 198.18.0.3", "203.0.113.7", "advertise_addr");
  }
}
