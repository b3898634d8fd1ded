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
class WishTest extends OnAFakeSwarm {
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
}
