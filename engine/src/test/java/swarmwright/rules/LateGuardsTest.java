package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.port;
import static swarmwright.fake.FakeTruth.subnet;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import swarmwright.lab.Answer;

/** A guard holds when its step is taken, and one change is made at a time. */
class LateGuardsTest extends OnAFakeSwarm {
  private static final String REBUILD =
      args(subnetKey(NEW_BRIDGE), managerKey(1), "wait_timeout: 30");

  @BeforeEach
  void deploy() {
    form(4, 3);
    cli.service("web", 4, port(8080));
  }

  private boolean isDraining() {
    return truth.availability(2).equals("drain");
  }

  private void assertNotRestarted(Answer answer) {
    assertThat(truth.everLostQuorum()).as("quorum was lost").isFalse();
    assertThat(swarm.node(2).restarts()).isZero();
    assertThat(answer.status()).as(answer.toString()).isOne();
    assertThat(subnet(truth.gwbridge(2))).isEqualTo(OLD_BRIDGE);
    truth.assertMeshed(2);
  }

  @Test
  void aManagerIsNotRestartedIfAnotherWentDownDuringItsDrain() {
    engine.when(this::isDraining, swarm.node(3)::stop);
    assertNotRestarted(engine.run(2, "swarm_gwbridge", REBUILD));
  }

  @Test
  void aResumedRebuildAsksForQuorumAgain() {
    engine.killWhen(this::isDraining).runUntilKilled(2, "swarm_gwbridge", REBUILD);
    takeDown(3);
    assertNotRestarted(engine.run(2, "swarm_gwbridge", REBUILD));
  }

  private void beginAReplacement() {
    engine
        .killWhen(() -> truth.overlay("ingress").isMissingNode())
        .runUntilKilled(1, "swarm_ingress", args(subnetKey(NEW_INGRESS), "strategy: 'stop'"));
  }

  private void assertKeptOut(int node, String module, String args) {
    JsonNode before = truth.state();
    Answer answer = engine.run(node, module, args);
    assertThat(answer.json().path("code").asText())
        .as(answer.toString())
        .isIn("locked", "other_work_unfinished");
    assertThat(answer.json().path("changed").asBoolean()).isFalse();
    assertThat(truth.state()).isEqualTo(before);
    assertThat(truth.journals()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"state: 'left'", "role: 'manager'"})
  void aMemberDoesNotChangeDuringAReplacement(String change) {
    beginAReplacement();
    assertKeptOut(4, "swarm_member", args(change, managerKey(1)));
  }

  @Test
  void aNodeDoesNotJoinDuringAReplacement() {
    beginAReplacement();
    swarm.addDaemon();
    assertKeptOut(5, "swarm_member", args(managerKey(1)));
  }

  @Test
  void nothingIsPrunedDuringAReplacement() {
    beginAReplacement();
    takeDown(4);
    assertKeptOut(1, "swarm_prune", "{min_age: 0}");
  }
}
