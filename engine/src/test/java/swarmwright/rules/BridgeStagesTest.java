package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.port;
import static swarmwright.fake.FakeTruth.subnet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import swarmwright.fake.FakeEngine.Fault;
import swarmwright.lab.Answer;
import swarmwright.lab.TestJson;

/** The option {@code stage} of swarm_gwbridge, for node 2, which never asks a manager itself. */
class BridgeStagesTest extends OnAFakeSwarm {
  private static final String MODULE = "swarm_gwbridge";
  private String strategy = "restart";

  private void deploy(int managers) {
    form(3, managers);
    cli.service("web", 3, port(8080));
    cli.overlay("tools", "10.65.0.0/24", "Attachable: true");
    cli.container(2, "guest", "tools");
    cli.label(2, "zone", "b");
    remember();
  }

  private String common(String stage) {
    return "run_id: 'play', wait_timeout: 20, stage: '%s', strategy: '%s'"
        .formatted(stage, strategy);
  }

  private String forNode(String stage, String... more) {
    return args(
        common(stage),
        subnetKey(NEW_BRIDGE),
        "restart_containers: true, ingress_id: 'net1'",
        String.join(", ", more));
  }

  private Answer onNode(String stage) {
    return engine.run(2, MODULE, forNode(stage));
  }

  private Answer rebuild() {
    return engine.run(
        2, MODULE, forNode("rebuild", "join_token: '" + swarm.joinToken("worker") + "'"));
  }

  private Answer onManager(String stage, Answer last) {
    return engine.run(1, MODULE, args(common(stage), "node_id: " + last.json().path("node_id")));
  }

  private void prepareAndDrain() {
    onManager("drain", onNode("prepare").changed()).changed();
  }

  private void restoreAndFinish(Answer rebuilt, String subnet) {
    onManager("restore", rebuilt).changed();
    assertThat(truth.availability(2)).isEqualTo("active");
    onNode("finish").changed();
    assertThat(subnet(truth.gwbridge(2))).isEqualTo(subnet);
    assertIntact();
  }

  @ParameterizedTest
  @CsvSource({"restart, 1", "restart, 3", "rejoin, 1", "rejoin, 3"})
  void theStagesInOrderMakeTheWholeChange(String method, int managers) {
    strategy = method;
    deploy(managers);
    prepareAndDrain();
    assertThat(truth.runningOn("web")).hasSize(3).doesNotContain(2);
    assertThat(subnet(truth.gwbridge(2))).isEqualTo(OLD_BRIDGE);

    Answer rebuilt = rebuild().changed();
    assertThat(truth.availability(2)).isEqualTo("drain");
    assertThat(truth.isRunning(2, "guest")).isFalse();
    restoreAndFinish(rebuilt, NEW_BRIDGE);
    onNode("prepare").unchanged();
  }

  @Test
  void checkModeTellsAPlaybookWhatItNeedsToOrderTheNodes() {
    deploy(3);
    JsonNode diagnosis = engine.check(2, MODULE, forNode("prepare")).changed().json();
    assertThat(((ObjectNode) diagnosis).retain("node_id", "disruptive", "strategy", "reasons"))
        .isEqualTo(
            TestJson.parse(
                "{node_id: 'node2', disruptive: true, strategy: 'restart', reasons:"
                    + " ['settings']}"));
    assertThat(Stream.of("node1", "node2"))
        .map(
            id ->
                engine
                    .check(1, MODULE, args(common("drain"), "node_id: '" + id + "'"))
                    .changed()
                    .json()
                    .path("leader")
                    .asBoolean())
        .containsExactly(true, false);
    assertThat(engine.writes()).isEmpty();
    assertIntact();
  }

  @Test
  void theDrainAsksTheSwarmsGuards() {
    deploy(3);
    takeDown(3);
    assertRefused(1, MODULE, args(common("drain"), "node_id: 'node2'"), "quorum_at_risk", "n2");
    assertRefused(1, MODULE, args(common("drain"), "node_id: 'node3'"), "node_not_ready", "n3");
    assertRefused(1, MODULE, args(common("drain"), "node_id: 'node9'"), "foreign_node", "node9");
  }

  @Test
  void aRebuildThatWasUndoneIsRestoredAndFinishedLikeAnother() {
    deploy(1);
    prepareAndDrain();
    engine.fault(Fault.REJECTED, "POST /networks/create", 1);
    restoreAndFinish(rebuild().failed("rolled_back", "n2"), OLD_BRIDGE);
  }

  @Test
  void reviveStartsADaemonOnlyIfUnfinishedWorkLeftItDown() {
    deploy(1);
    onNode("revive").unchanged();
    prepareAndDrain();
    swarm.node(2).failToStart(true);
    rebuild().failed("restart_failed", "n2");
    swarm.node(2).failToStart(false);

    onNode("revive").changed();
    assertThat(swarm.node(2).isUp()).isTrue();
    prepareAndDrain();
    restoreAndFinish(rebuild().changed(), NEW_BRIDGE);

    swarm.node(2).stop();
    onNode("revive").unchanged();
    assertThat(swarm.node(2).isUp()).isFalse();
  }

  @Test
  void aRebuildThatWasNotPreparedIsRefused() {
    deploy(1);
    rebuild().refused("lock_lost");
    assertThat(engine.writes()).isEmpty();
  }

  @Test
  void aWholeRunFinishesWhatTheStagesBegan() {
    deploy(1);
    prepareAndDrain();
    engine.run(2, MODULE, args(managerKey(1))).changed();
    assertThat(subnet(truth.gwbridge(2))).isEqualTo(NEW_BRIDGE);
    assertIntact();
  }
}
