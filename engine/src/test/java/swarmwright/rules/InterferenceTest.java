package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.port;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import swarmwright.fake.FakeEngine;
import swarmwright.lab.Answer;
import swarmwright.lab.TestJson;

/** What others do while the ingress network is being replaced. */
class InterferenceTest extends OnAFakeSwarm {
  private static final String MODULE = "swarm_ingress";
  private static final String MOVE = args(subnetKey(NEW_INGRESS), "strategy: 'stop'");

  @BeforeEach
  void deploy() {
    form(4, 3);
    cli.service("web", 2, port(8080));
    cli.service("api", 1, port(8081));
    remember();
  }

  private boolean hasNoIngress() {
    return truth.overlay("ingress").isMissingNode();
  }

  private boolean hasTheNewIngress() {
    return ingressSubnet().equals(NEW_INGRESS);
  }

  @Test
  void keepsAnEditToAnotherField() {
    engine
        .when(
            this::hasNoIngress,
            () ->
                cli.editService("web", spec -> spec.withObjectProperty("Labels").put("team", "b")))
        .run(1, MODULE, MOVE)
        .changed();
    assertThat(truth.service("web").at("/Spec/Labels")).isEqualTo(TestJson.parse("{team: 'b'}"));
    assertThat(truth.runningOn("web")).hasSize(2);
  }

  @Test
  void warnsOfAServiceThatWasDeleted() {
    Answer answer =
        engine
            .when(this::hasNoIngress, () -> cli.send(1, "DELETE /services/api", "{}"))
            .run(1, MODULE, MOVE);
    assertThat(answer.changed().warnings()).contains("api");
    truth.assertHealthy();
  }

  @Test
  void namesTheServiceThatTookAPort() {
    engine
        .when(this::hasTheNewIngress, () -> cli.service("thief", 1, port(8081)))
        .run(1, MODULE, MOVE)
        .failed("incomplete", "api", "thief", "8081");
    assertThat(truth.runningOn("api")).hasSize(1);
    truth.assertHealthy();
  }

  @Test
  void namesAServiceThatCannotStartAgainAndBringsBackTheOthers() {
    swarm.workload("api").fail("task: non-zero exit (1)");
    engine.run(1, MODULE, MOVE).failed("incomplete", "api");
    assertThat(ingressSubnet()).isEqualTo(NEW_INGRESS);
    assertThat(truth.runningOn("web")).hasSize(2);
    truth.assertHealthy();
  }

  @Test
  void bringsTheServicesBackAndNamesANodeThatDropsOut() {
    engine
        .when(this::hasNoIngress, swarm.node(4)::stop)
        .run(1, MODULE, MOVE)
        .failed("incomplete", "n4");
    assertIntact();
  }

  @Test
  void finishesWhenTheLeaderDiesAndComesBack() {
    engine.when(this::hasNoIngress, swarm.node(1)::restart).run(2, MODULE, MOVE).changed();
    assertThat(ingressSubnet()).isEqualTo(NEW_INGRESS);
    assertIntact();
  }

  @Test
  void aRunThatStalledAndWasTakenOverStopsWithoutAnotherWrite() {
    AtomicInteger written = new AtomicInteger();
    engine.when(
        this::hasNoIngress,
        () -> {
          new FakeEngine(swarm)
              .run(2, MODULE, args(subnetKey(OLD_INGRESS), "strategy: 'stop'"))
              .changed();
          written.set(engine.writes().size());
        });
    engine.run(1, MODULE, MOVE).failed("lock_lost");
    assertThat(engine.writes()).hasSize(written.get());
    assertThat(ingressSubnet()).isEqualTo(OLD_INGRESS);
    assertIntact();
  }

  @Test
  void aSecondRunIsRefusedWhileTheHolderRenewsTheLock() {
    engine.killWhen(this::hasNoIngress).runUntilKilled(1, MODULE, MOVE);
    FakeEngine second = new FakeEngine(swarm);
    Duration start = swarm.time.uptime();
    second.when(() -> swarm.time.hasPassed(Duration.ofSeconds(2), start), this::renewTheLock);
    second.run(2, MODULE, MOVE).refused("locked", "n1");
    assertThat(second.writes()).isEmpty();
  }

  private void renewTheLock() {
    JsonNode config = swarm.get(1, "/configs/swarmwright-journal");
    ((ObjectNode) config.at("/Spec/Labels"))
        .put("swarmwright.heartbeat", swarm.time.now().toString());
    cli.send(
        1,
        "POST /configs/swarmwright-journal/update?version=" + config.at("/Version/Index"),
        config.path("Spec").toString());
  }

  @Test
  void unfinishedWorkShowsInCheckModeAndBlocksOtherWork() {
    engine.killWhen(() -> truth.runningOn("web").isEmpty()).runUntilKilled(1, MODULE, MOVE);
    assertThat(engine.check(2, MODULE, MOVE).changed().json().path("unfinished").asText())
        .contains("n1");
    assertRefused(
        4, "swarm_gwbridge", args(subnetKey(NEW_BRIDGE), managerKey(1)), "other_work_unfinished");
  }
}
