package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.port;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import swarmwright.lab.Answer;

/** The option {@code stage} of swarm_ingress, called in order as a playbook does. */
class IngressStagesTest extends OnAFakeSwarm {
  @BeforeEach
  void deploy() {
    form(3, 2);
    cli.service("web", 3, port(8080));
    remember();
  }

  private Answer stage(int node, String stage, String... more) {
    return engine.run(
        node,
        "swarm_ingress",
        args(
            subnetKey(NEW_INGRESS),
            "strategy: 'stop', run_id: 'play', stage: '" + stage + "'",
            String.join(", ", more)));
  }

  /** Checks every node, and gives the reports as an option. */
  private String reports(String check) {
    return "node_reports: "
        + IntStream.rangeClosed(1, swarm.size())
            .mapToObj(
                node ->
                    engine.run(node, "swarm_node_check", check).unchanged().json().path("report"))
            .toList();
  }

  private static String waitFor(String goal, Answer stage) {
    assertThat(stage.changed().json().path("pending").asBoolean()).isTrue();
    return args("wait_for: '" + goal + "'", "network_id: " + stage.json().path("network_id"));
  }

  @Test
  void theStagesInOrderMakeTheWholeChangeAndVerifyEachNodeByItsReport() {
    Answer detached = stage(1, "detach", reports("{}"));
    assertThat(detached.json().path("network_id").asText()).isEqualTo("net1");
    assertThat(truth.runningOn("web")).isEmpty();
    assertThat(ingressSubnet()).isEqualTo(OLD_INGRESS);
    reports(waitFor("released", detached));

    Answer replaced = stage(1, "replace");
    assertThat(replaced.json().path("network_id")).isEqualTo(truth.overlay("ingress").path("Id"));
    assertThat(truth.runningOn("web")).hasSize(3);
    assertThat(truth.journals()).hasSize(1);

    JsonNode finished = stage(1, "finish", reports(waitFor("meshed", replaced))).changed().json();
    assertThat(finished.path("nodes").findValuesAsText("verified"))
        .containsExactly("direct", "direct", "direct");
    assertThat(finished.at("/ingress/subnet").asText()).isEqualTo(NEW_INGRESS);
    assertIntact();
    assertThat(stage(1, "detach", reports("{}")).unchanged().json().has("pending")).isFalse();
  }

  @Test
  void theFirstStageJudgesOverlapByTheNodesReports() {
    cli.bridge(3, "lan", "10.40.2.0/24");
    stage(1, "detach", reports("{}")).refused("subnet_overlap", "lan", "n3");
    assertIntact();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void undoPutsThingsBackThroughAnyManagerAndOnlyOnce(boolean replaced) {
    stage(1, "detach").changed();
    if (replaced) {
      stage(1, "replace").changed();
    }
    stage(2, "undo").failed("rolled_back", "web");
    stage(1, "undo").unchanged();
    assertThat(ingressSubnet()).isEqualTo(OLD_INGRESS);
    assertIntact();
  }

  @Test
  void aStagedRunThatIsAbandonedIsTakenOverAndCannotGoOn() {
    stage(1, "detach").changed();
    engine.run(2, "swarm_ingress", args(subnetKey(OLD_INGRESS))).changed();
    stage(1, "replace").refused("lock_lost");
    assertThat(ingressSubnet()).isEqualTo(OLD_INGRESS);
    assertIntact();
  }

  @Test
  void aNodeCheckNamesTheNodeThatDoesNotGetThere() {
    engine
        .run(3, "swarm_node_check", "{wait_for: 'released', network_id: 'net1', wait_timeout: 2}")
        .refused("timeout", "n3", "web");
    cli.breakBridge(3);
    engine
        .run(3, "swarm_node_check", "{wait_for: 'meshed', network_id: 'net1', wait_timeout: 2}")
        .refused("timeout", "n3");
  }
}
