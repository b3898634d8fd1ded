package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeTruth.subnet;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import swarmwright.fake.FakeEngine.Fault;

/** The rules of docker_network and docker_networks for a daemon's own networks. */
class LocalNetworkTest extends OnAFakeSwarm {
  private static final String MODULE = "docker_network";
  private static final String LAN = "name: 'lan'";

  @BeforeEach
  void deploy() {
    cli.bridge(2, "lan", "10.70.0.0/24");
    cli.container(2, "db", "lan", "{Aliases: ['store'], IPAMConfig: {IPv4Address: '10.70.0.50'}}");
    cli.container(2, "asleep", "lan");
    cli.send(2, "POST /containers/asleep/stop", "{}");
    cli.container(2, "tool", "bridge");
    remember();
  }

  private void assertLanOn(String subnet) {
    assertThat(subnet(truth.network(2, "lan"))).isEqualTo(subnet);
    assertThat(truth.endpoints(2, "lan")).containsExactly("db");
    assertIntact();
    cli.send(2, "POST /containers/asleep/start", "{}");
  }

  @Test
  void aRecreateKeepsFixedAddressesAliasesAndStoppedContainers() {
    engine.run(2, MODULE, args(LAN, poolKey("10.70.0.0/23"))).changed();
    engine.run(2, MODULE, args(LAN, poolKey("10.70.0.0/23"))).unchanged();
    assertLanOn("10.70.0.0/23");
  }

  @Test
  void aFailedCreateBringsTheOldNetworkAndItsContainersBack() {
    engine.fault(Fault.REJECTED, "POST /networks/create", 1);
    engine.run(2, MODULE, args(LAN, poolKey("10.70.0.0/23"))).failed("rolled_back", "lan");
    assertLanOn("10.70.0.0/24");
  }

  @ParameterizedTest
  @ValueSource(strings = {"10.70.0.0/23", "10.70.0.0/24"})
  void aRunKilledBetweenTheRemovalAndTheCreateIsFinishedOrUndoneByTheNext(String next) {
    engine
        .killWhen(() -> truth.network(2, "lan").isMissingNode())
        .runUntilKilled(2, MODULE, args(LAN, poolKey("10.70.0.0/23")));
    engine.run(2, MODULE, args(LAN, poolKey(next))).changed();
    assertLanOn(next);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ipam_config: [{subnet: '10.71.0.0/24'}]                        | address_does_not_fit | db
          ipam_config: [{subnet: '999.0.0.0/24'}]                        | invalid_subnet       | 999.0.0.0/24
          ipam_config: [{subnet: '10.70.0.0/23', gateway: '10.9.0.1'}]   | invalid_gateway      | 10.9.0.1
          driver_options: {'com.docker.network.driver.mtu': 'large'}     | invalid_mtu          | large
          driver: 'brigde'                                               | invalid_setting      | brigde
          driver: 'overlay', attachable: true                            | not_a_manager        | lan
          """)
  void everythingIsCheckedBeforeAnythingIsRemoved(String setting, String code, String name) {
    assertRefused(2, MODULE, args(LAN, setting), code, name);
  }

  @Test
  void refusesABridgeThatOverlapsAnother() {
    assertRefused(2, MODULE, args("name: 'wan'", poolKey("10.70.0.0/16")), "subnet_overlap", "lan");
  }

  @Test
  void refusesToChangeAPredefinedNetwork() {
    assertRefused(2, MODULE, "{name: 'bridge', state: 'absent'}", "predefined_network");
  }

  @Test
  void theListOfContainersIsCanonicalUnlessItAppends() {
    engine.run(2, MODULE, args(LAN, "connected: ['tool'], appends: true")).changed();
    assertThat(truth.endpoints(2, "lan")).containsExactlyInAnyOrder("db", "tool");
    String byId = args(LAN, "connected: [" + truth.container(2, "tool").path("Id") + "]");
    engine.run(2, MODULE, byId).changed();
    assertThat(truth.endpoints(2, "lan")).containsExactly("tool");
    engine.run(2, MODULE, byId).unchanged();
  }

  @Test
  void aShortNameNeverMatchesAnId() {
    String id = truth.network(2, "lan").path("Id").asText();
    engine.run(2, MODULE, "{state: 'absent', name: '" + id.substring(0, 11) + "'}").unchanged();
    engine.run(2, MODULE, "{state: 'absent', name: '" + id.substring(0, 12) + "'}").changed();
    assertThat(truth.network(2, "lan").isMissingNode()).isTrue();
  }

  @Test
  void aNameThatFitsTwoNetworksIsRefusedAndAnIdIsNot() {
    form(2, 2);
    cli.bridge(2, "twin", "10.70.0.0/24");
    cli.overlay("twin", "10.60.0.0/24");
    String local = truth.network(2, "twin").path("Id").asText();
    String shared = truth.overlay("twin").path("Id").asText();
    assertRefused(2, MODULE, "{name: 'twin', state: 'absent'}", "ambiguous_name", local, shared);
    engine.run(2, MODULE, "{state: 'absent', name: '" + local + "'}").changed();
    assertThat(truth.network(2, "twin").isMissingNode()).isTrue();
    assertThat(truth.overlay("twin").path("Id").asText()).isEqualTo(shared);
  }

  @Test
  void refusesAContainerThatTheNetworkCannotTakeOrThatCanTakeNoNetwork() {
    cli.container(2, "hosted", "host");
    assertRefused(
        2, MODULE, args(LAN, "connected: ['hosted'], appends: true"), "cannot_connect", "hosted");
    assertRefused(
        2,
        MODULE,
        "{name: 'template', config_only: true, connected: ['tool']}",
        "cannot_connect",
        "tool");
  }

  @Test
  void aRemovalClearsEndpointsThatHaveNoContainer() {
    swarm.node(2).leakEndpoint("lan", "leftover");
    engine.run(2, MODULE, args(LAN, "state: 'absent'")).changed();
    assertThat(truth.network(2, "lan").isMissingNode()).isTrue();
    assertThat(truth.isRunning(2, "db")).isTrue();
  }

  private static String list(String... entries) {
    return "{networks: " + List.of(entries) + "}";
  }

  @Test
  void aListIsCheckedAgainstItselfFirst() {
    String first = args("name: 'a'", poolKey("10.80.0.0/24"));
    assertRefused(2, "docker_networks", list(first, first), "conflicting_entries");
    assertRefused(
        2,
        "docker_networks",
        list(first, args("name: 'b'", poolKey("10.80.0.0/16"))),
        "subnet_overlap");
  }

  @Test
  void aListIsAppliedInTheOrderThatItNeeds() {
    cli.bridge(2, "old", "10.80.0.0/24");
    engine
        .run(
            2,
            "docker_networks",
            list(
                "{name: 'user', config_from: 'template'}",
                args("name: 'heir'", poolKey("10.80.0.0/24")),
                args("name: 'template', config_only: true", poolKey("10.81.0.0/24")),
                "{name: 'old', state: 'absent'}"))
        .changed();
    assertThat(Stream.of("user", "heir", "old"))
        .map(name -> subnet(truth.network(2, name)))
        .containsExactly("10.81.0.0/24", "10.80.0.0/24", "");
  }

  @Test
  void aListPutsBackTheEntryThatDockerRefusesAndKeepsThoseBeforeIt() {
    engine.fault(Fault.REJECTED, "POST /networks/create", 2);
    engine
        .run(
            2,
            "docker_networks",
            list(
                args("name: 'first'", poolKey("10.80.0.0/24")), args(LAN, poolKey("10.70.0.0/23"))))
        .failed("rolled_back", "lan", "first");
    assertThat(subnet(truth.network(2, "first"))).isEqualTo("10.80.0.0/24");
    assertLanOn("10.70.0.0/24");
  }
}
