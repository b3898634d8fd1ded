package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.on;
import static swarmwright.fake.FakeTruth.subnet;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import swarmwright.lab.Answer;

/** A request means what it says: the whole of it, and no more. */
class DesiredNetworkTest extends OnAFakeSwarm {
  private static final String MTU = "/Options/com.docker.network.driver.mtu";
  private static final String ONLY_AN_MTU =
      "driver_options: {'com.docker.network.driver.mtu': '1400'}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"state: 'absent' |", "ipam_config: [{subnet: '10.62.0.0/24'}] | 10.62.0.0/24"})
  void anOverlayUnderAServiceMovesIntoTheSubnetThatAnotherLeaves(String fateOfB, String subnetOfB) {
    cli.overlay("a", "10.60.0.0/24");
    cli.overlay("b", "10.61.0.0/24");
    cli.service("api", 2, on("a"));
    remember();
    String request =
        "{networks: "
            + List.of(
                args("name: 'a', strategy: 'stop'", poolKey("10.61.0.0/24")),
                args("name: 'b'", fateOfB))
            + "}";
    engine.check(1, "docker_networks", request).changed();
    engine.run(1, "docker_networks", request).changed();
    assertThat(subnet(truth.overlay("a"))).isEqualTo("10.61.0.0/24");
    assertThat(subnet(truth.overlay("b"))).isEqualTo(Objects.toString(subnetOfB, ""));
    assertIntact();
  }

  @Test
  void whatTheDaemonAddsToABridgeIsNoDifference() {
    swarm.node(2).defaultBridgeOption("com.docker.network.driver.mtu", "1400");
    remember();
    String request = args(subnetKey(NEW_BRIDGE), managerKey(1), "wait_timeout: 20");
    engine.run(2, "swarm_gwbridge", request).changed();
    assertThat(subnet(truth.gwbridge(2))).isEqualTo(NEW_BRIDGE);
    assertThat(truth.gwbridge(2).at(MTU).asText()).isEqualTo("1400");
    assertIntact();
    engine.run(2, "swarm_gwbridge", request).unchanged();
  }

  @Test
  void aBridgeKeepsTheSubnetThatIsLeftOut() {
    cli.bridge(2, "lan", "10.70.0.0/24");
    engine.run(2, "docker_network", args("name: 'lan'", ONLY_AN_MTU)).changed();
    assertThat(truth.network(2, "lan").at(MTU).asText()).isEqualTo("1400");
    assertThat(subnet(truth.network(2, "lan"))).isEqualTo("10.70.0.0/24");
  }

  @Test
  void anIdleOverlayKeepsTheSubnetThatIsLeftOut() {
    cli.overlay("shop", "10.60.0.0/24");
    engine.run(1, "docker_network", args("name: 'shop'", ONLY_AN_MTU)).changed();
    assertThat(truth.overlay("shop").at(MTU).asText()).isEqualTo("1400");
    assertThat(subnet(truth.overlay("shop"))).isEqualTo("10.60.0.0/24");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"Options: {encrypted: ''} | /Options/encrypted", "Internal: true | /Internal"})
  void withoutForceAProtectionThatIsLeftOutIsKept(String protection, String pointer) {
    cli.overlay("shop", "10.60.0.0/24", protection);
    JsonNode before = truth.overlay("shop").at(pointer);
    engine.run(1, "docker_network", args("name: 'shop'", ONLY_AN_MTU)).changed();
    assertThat(truth.overlay("shop").at(pointer).toString())
        .isNotEmpty()
        .isEqualTo(before.toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"stop", "rolling"})
  void aServiceThatHasRunToItsEndIsRefusedAsAJobIs(String strategy) {
    cli.overlay("shop", "10.60.0.0/24");
    swarm.workload("migration").exit();
    cli.service("migration", 1, on("shop"), "TaskTemplate: {RestartPolicy: {Condition: 'none'}}");
    String request = args("name: 'shop', strategy: '" + strategy + "'", poolKey("10.61.0.0/24"));
    Answer answer = engine.run(1, "docker_network", request);
    swarm.settle();
    assertThat(swarm.workload("migration").starts()).as("its runs").hasSize(1);
    answer.refused("job_attached", "migration");
    assertRefused(1, "docker_network", request, "job_attached", "migration");
  }

  @Test
  void namingASubnetKeepsTheRestOfItsPoolUnlessForced() {
    cli.send(
        2,
        "POST /networks/create",
        "{Name: 'lan', IPAM: {Config: [{Subnet: '10.70.0.0/24', IPRange: '10.70.0.64/28', Gateway:"
            + " '10.70.0.254'}]}}");
    JsonNode before = truth.network(2, "lan").at("/IPAM/Config");
    String request = args("name: 'lan', labels: {a: 'b'}", poolKey("10.70.0.0/24"));
    engine.run(2, "docker_network", request).changed();
    assertThat(truth.network(2, "lan").at("/IPAM/Config")).isEqualTo(before);
    engine.run(2, "docker_network", request.replace("name:", "force: true, name:")).changed();
    assertThat(truth.network(2, "lan").at("/IPAM/Config/0").has("IPRange")).isFalse();
  }

  @Test
  void andTheSubnetsThatAreNotNamed() {
    cli.send(
        1,
        "POST /networks/create",
        "{Name: 'wide', Driver: 'overlay', IPAM: {Config: [{Subnet: '10.70.0.0/24'}, {Subnet:"
            + " '10.71.0.0/24'}]}}");
    engine
        .run(1, "docker_network", args("name: 'wide', labels: {a: 'b'}", poolKey("10.70.0.0/24")))
        .changed();
    assertThat(truth.overlay("wide").findValuesAsText("Subnet"))
        .containsExactly("10.70.0.0/24", "10.71.0.0/24");
  }

  @ParameterizedTest
  @CsvSource({
    "macvlan, parent, eth1",
    "bridge, com.docker.network.bridge.enable_icc, false",
    "bridge, com.docker.network.bridge.host_binding_ipv4, 127.0.0.1"
  })
  void anOptionThatDecidesWhoReachesTheNetworkIsKept(String driver, String option, String value) {
    cli.send(
        2,
        "POST /networks/create",
        "{Name: 'lan', Driver: '%s', Options: {'%s': '%s'}}".formatted(driver, option, value));
    engine.run(2, "docker_network", "{name: 'lan', labels: {a: 'b'}}").changed();
    assertThat(truth.network(2, "lan").path("Options").path(option).asText()).isEqualTo(value);
  }

  @Test
  void soIsTheSourceOfItsConfiguration() {
    cli.bridge(2, "template", "10.63.0.0/24", "ConfigOnly: true");
    cli.send(2, "POST /networks/create", "{Name: 'lan', ConfigFrom: {Network: 'template'}}");
    engine.run(2, "docker_network", "{name: 'lan', internal: true}").changed();
    assertThat(subnet(truth.network(2, "lan"))).isEqualTo("10.63.0.0/24");
  }

  @Test
  void anOverlayThatWasNeverAllocatedKeepsWhatDockerShowsOfIt() {
    cli.overlay("clash", OLD_INGRESS, "Internal: true");
    Answer answer =
        engine.run(1, "docker_network", args("name: 'clash'", poolKey("10.60.0.0/24"))).changed();
    assertThat(truth.overlay("clash").path("Internal").asBoolean()).isTrue();
    assertThat(answer.warnings()).contains("encrypted");
  }

  @Test
  void aBridgeThatGotIpv6FromAnOptionCanBeMadeAgain() {
    String option = "com.docker.network.enable_ipv6";

    cli.bridge(2, "lan", "10.70.0.0/24", "Options: {'" + option + "': 'true'}");

    String request =
        args("name: 'lan', labels: {a: 'b'}", "driver_options: {'" + option + "': 'true'}");
    engine.run(2, "docker_network", request).changed();
    engine.run(2, "docker_network", request).unchanged();
  }

  @Test
  void anOptionThatAlwaysComesBackDoesNotRebuildANodeForNothing() {
    assertRefused(
        2,
        "swarm_gwbridge",
        args(managerKey(1), "remove_driver_options: ['com.docker.network.bridge.enable_icc']"),
        "invalid_setting",
        "enable_icc");
    swarm.node(2).defaultBridgeOption("com.docker.network.driver.mtu", "1400");
    engine.run(2, "swarm_gwbridge", args(managerKey(1), subnetKey(NEW_BRIDGE))).changed();
    assertThat(
            engine
                .run(
                    2,
                    "swarm_gwbridge",
                    args(managerKey(1), "remove_driver_options: ['com.docker.network.driver.mtu']"))
                .warnings())
        .contains("default-network-opts");
  }

  @Test
  void poolsThatDockerHidesAreNotTakenForRight() {
    cli.send(2, "POST /networks/create", "{Name: 'template', ConfigOnly: true}");
    assertThat(
            engine
                .run(2, "docker_network", args("name: 'template'", poolKey("10.63.0.0/24")))
                .unchanged()
                .warnings())
        .contains("force");
    swarm.apiVersion = "1.52";
    assertRefused(
        2,
        "docker_network",
        "{name: 'template', labels: {a: 'b'}}",
        "invalid_setting",
        "ipam_config");
  }

  @Test
  void aOneShotThatStillRunsIsNotRunAgainUnlessThatIsAccepted() {
    cli.overlay("shop", "10.60.0.0/24");
    cli.service("migration", 1, on("shop"), "TaskTemplate: {RestartPolicy: {Condition: 'none'}}");
    String move = "name: 'shop', strategy: 'stop', " + poolKey("10.61.0.0/24");
    Answer refusal =
        assertRefused(
            1, "docker_network", args(move), "at_risk", "migration", "from the beginning");
    engine.run(1, "docker_network", args(move, refusal.acceptKey())).changed();
  }
}
