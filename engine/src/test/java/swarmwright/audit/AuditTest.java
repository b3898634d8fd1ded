package swarmwright.audit;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import swarmwright.address.Subnet;
import swarmwright.docker.Container;
import swarmwright.docker.ContainerState;
import swarmwright.docker.Endpoint;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Pool;
import swarmwright.docker.SwarmState;
import swarmwright.platform.Route;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.Orphans;

/** Rules that need no daemon. */
class AuditTest {
  @Property(tries = 200, seed = "6")
  void theAddressMapFindsExactlyThePairsThatOverlap(@ForAll long seed) {
    Random random = new Random(seed);
    List<NetworkCopy> networks =
        IntStream.range(0, 12)
            .mapToObj(
                i ->
                    network(
                        "n" + i,
                        "bridge",
                        Subnet.around(
                                "10.0." + random.nextInt(32) + ".0/" + (19 + random.nextInt(7)))
                            .orElseThrow()
                            .toString(),
                        ""))
            .toList();
    List<Subnet> subnets =
        networks.stream().map(network -> network.spec().subnets().get(0)).toList();
    long pairs =
        IntStream.range(0, 12)
            .mapToLong(i -> subnets.subList(0, i).stream().filter(subnets.get(i)::overlaps).count())
            .sum();
    assertThat(faults(survey("a", networks, List.of()))).hasSize((int) pairs);
  }

  @Test
  void localNetworksOfDifferentNodesMayShareASubnet() {
    assertThat(
            faults(
                survey("a", List.of(network("one", "bridge", "172.20.0.0/16", "")), List.of()),
                survey("b", List.of(network("two", "bridge", "172.20.0.0/16", "")), List.of())))
        .isEmpty();
  }

  @Test
  void aMacvlanNetworkMayShareItsParentsSubnetAndABridgeMayNot() {
    List<Route> lan = List.of(new Route("192.168.1.0/24", "eth0"));
    assertThat(faults(survey("a", List.of(network("lan", "macvlan", "192.168.1.0/24", "")), lan)))
        .isEmpty();
    assertThat(faults(survey("a", List.of(network("lan", "bridge", "192.168.1.0/24", "")), lan)))
        .containsExactly(Fault.SUBNET_OVERLAP);
  }

  @Test
  void headroomIsThatOfTheRangeWhereThereIsOne() {
    NetworkCopy narrow =
        network("narrow", "bridge", "10.1.0.0/16", "10.1.5.0/31", "10.1.5.0/16", "10.1.5.1/16");
    assertThat(faults(survey("a", List.of(narrow), List.of()))).containsExactly(Fault.SUBNET_FULL);
  }

  @Test
  void anIpv6SubnetIsCountedWithoutOverflow() {
    Evidence evidence =
        new Evidence(
            Optional.empty(),
            List.of(survey("a", List.of(network("six", "bridge", "fd00::/48", "")), List.of())),
            List.of());
    assertThat(new NetworkUsers(Optional.empty()).usage(evidence.networks().get(0)).get(0).free())
        .isEqualTo(BigInteger.TWO.pow(80).subtract(BigInteger.TWO));
  }

  @ParameterizedTest
  @CsvSource({
    "app-endpoint, false",
    "gateway_ingress-sbox, false",
    "gateway_ingress_sbox, false",
    "starting, false",
    "gone, true"
  })
  void anEndpointWithoutASandboxIsAnOrphanUnlessItIsDockersOrItsContainerRuns(
      String name, boolean isOrphan) {
    Orphans orphans =
        new Orphans(
            List.of(
                new Container(
                    "a".repeat(64),
                    "starting",
                    "",
                    ContainerState.RUNNING,
                    Map.of(),
                    Map.of(),
                    "")));
    assertThat(
            orphans.includes(
                network("app", "overlay", "10.0.1.0/24", ""),
                new Endpoint("ep-1", name, "1", "", "")))
        .isEqualTo(isOrphan);
  }

  private static List<Fault> faults(Survey... surveys) {
    return new Audit(new Evidence(Optional.empty(), List.of(surveys), List.of()), List.of())
        .findings(List.of()).stream().map(Finding::fault).toList();
  }

  private static Survey survey(String hostname, List<NetworkCopy> networks, List<Route> routes) {
    return new Survey(
        new NodeState(
            "", hostname, "", SwarmState.INACTIVE, false, networks, true, routes, List.of(), true),
        Map.of(),
        List.of(),
        List.of(),
        Set.of(),
        List.of(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty());
  }

  private static NetworkCopy network(
      String name, String driver, String subnet, String range, String... taken) {
    return new NetworkCopy(
        name,
        NetworkSpec.blank(name, driver, false)
            .with(name, List.of(new Pool(subnet, range, "", Map.of())), Map.of(), Map.of()),
        Stream.of(taken)
            .map(address -> new Endpoint(address, address, address, address, ""))
            .toList());
  }
}
