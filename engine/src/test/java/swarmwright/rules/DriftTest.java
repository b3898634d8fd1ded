package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A renumbering reaches the same state from a start that has drifted, or refuses what Docker would
 * reject.
 */
class DriftTest extends OnAFakeSwarm {
  private static final String MODULE = "swarm_renumber";
  private static final String GOAL = args(RenumberTest.RANGES, "strategy: 'stop'");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"bip\": \"172.17.0.1/16\"}",
        "{}",
        "{\"default-address-pools\": [{\"base\": \"172.20.0.0/16\", \"size\": 24}]}"
      })
  void aFileThatWasOverwrittenGetsItsKeysBackAndNothingMovesAgain(String text) throws IOException {
    engine.run(1, MODULE, GOAL).changed();
    JsonNode file = swarm.node(2).storedConfig();
    Map<String, String> subnets = truth.subnets();
    Files.writeString(swarm.node(2).daemonConfig(), text);

    engine.run(1, MODULE, GOAL).changed();
    assertThat(swarm.node(2).storedConfig()).isEqualTo(file);
    assertThat(truth.subnets()).isEqualTo(subnets);
    engine.run(1, MODULE, GOAL).unchanged();
  }

  @Test
  void aDaemonWithABridgeOfItsOwnIsRefused() throws IOException {
    Files.writeString(swarm.node(2).daemonConfig(), "{\"bridge\": \"docker0\"}");
    assertRefused(1, MODULE, GOAL, "daemon_config_unusable", "n2", "\"bridge\"");
  }

  @Test
  void anMtuThatIpv6CannotHaveIsRefused() {
    cli.bridge(2, "both", "192.168.9.0/24", "EnableIPv6: true");
    assertRefused(1, MODULE, "{mtu: 1240}", "invalid_mtu", "both", "1280");
  }

  @Test
  void aConfigOnlyNetworkInAReservedRangeIsRefusedAndAudited() {
    cli.bridge(2, "template", "172.29.0.0/24", "ConfigOnly: true");
    assertRefused(1, MODULE, GOAL, "network_in_use", "template", "n2");
    assertThat(
            engine
                .run(2, "swarm_network_info", "{reserved_subnets: ['172.29.0.0/16']}")
                .json()
                .path("findings")
                .findValuesAsText("msg"))
        .anyMatch(message -> message.contains("template"));
  }

  @Test
  void aLocalNetworkNamedIngressKeepsItsNodeFromBeingRepaired() {
    cli.send(1, "DELETE /networks/ingress", "{}");
    swarm.settle();
    cli.bridge(2, "ingress", "192.168.9.0/24");
    cli.overlay("ingress", OLD_INGRESS, "Ingress: true");
    String repair = args("nodes: " + swarm.hosts());
    assertRefused(1, "swarm_ingress", repair, "invalid_setting", "n2", "ingress");

    cli.send(2, "DELETE /networks/ingress", "{}");
    engine.run(1, "swarm_ingress", repair).changed();
    truth.assertHealthy();
  }
}
