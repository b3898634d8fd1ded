package swarmwright.rules;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.on;
import static swarmwright.fake.FakeEngine.ROLE;
import static swarmwright.fake.FakeTruth.subnet;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import swarmwright.fake.FakeEngine.Fault;
import swarmwright.lab.Answer;

/** The role's run is under control at any size, and its result is true. */
class DispatchTest extends InAPlay {
  private static final String BRIDGES = "gwbridge: {subnet: '" + NEW_BRIDGE + "'}";
  private static final String RENEWAL = "POST /configs/.*/update";

  private int largestMessage(int nodes, int services) {
    form(nodes, 3);
    cli.overlay("shop", "10.60.0.0/22");
    IntStream.range(0, services).forEach(i -> cli.service("service" + i, 0, on("shop")));
    play("renumber: {networks: [{name: 'shop', "
            + poolKey("10.64.0.0/22")
            + "}], strategy: 'stop'}")
        .changed();
    assertThat(engine.messages).hasSizeGreaterThan(8 * nodes);
    return engine.messages.stream().mapToInt(String::length).max().orElseThrow();
  }

  @Test
  void whatANodeGetsAndGivesDoesNotGrowWithTheSwarm() {
    assertThat(largestMessage(72, 60)).isLessThan(largestMessage(24, 1) * 11 / 10);
  }

  @Test
  void theLockIsRenewedHoweverLongANodeTakes() {
    deploy(3, 1);
    engine.delayAnswers(Duration.ofSeconds(40));
    List<Duration> renewals = new ArrayList<>();
    IntStream.rangeClosed(1, 20)
        .forEach(nth -> engine.after(RENEWAL, nth, () -> renewals.add(swarm.time.uptime())));
    play(BRIDGES, "only: 2").changed();
    assertThat(renewals.get(19).minus(renewals.get(0))).isLessThan(Duration.ofSeconds(42));
  }

  @Test
  void aSecondRunThatCannotReadTheNodeInHandIsToldOfTheLock() {
    deploy(3, 1);
    engine
        .killWhen(() -> truth.availability(2).equals("drain"))
        .runUntilKilled(1, ROLE, args(BRIDGES));
    engine.cutOff(2);
    JsonNode lock = swarm.get(1, "/configs").get(0);
    String renewal =
        "POST /configs/%s/update?version=%s"
            .formatted(lock.path("ID").asText(), lock.at("/Version/Index"));
    engine.after("GET /configs", 3, () -> cli.send(1, renewal, lock.path("Spec").toString()));
    play(BRIDGES).refused("locked", "rebuild docker_gwbridge on n2");
  }

  @Test
  void theLockIsKeptBetweenTwoChangesAndThroughTheLastProof() {
    deploy(3, 1);
    play(INGRESS, BRIDGES).changed();
    assertThat(engine.writes()).filteredOn(line -> line.contains("/configs/create")).hasSize(1);
    assertThat(engine.requests.get(engine.requests.size() - 1)).startsWith("DELETE /configs/");
  }

  @Test
  void aManagerLeavesItsOwnRestartToAnotherThatCanRenewTheLock() {
    deploy(3, 3);
    List<String> holders = new ArrayList<>();
    for (int node = 1; node <= 3; node++) {
      engine.after(
          "n" + node + " POST /networks/create",
          1,
          () ->
              holders.add(
                  swarm.get(1, "/configs").at("/0/Spec/Labels/swarmwright.holder").asText()));
    }
    play(BRIDGES).changed();
    assertThat(holders).map(holder -> holder.split(" ", -1)[2]).containsExactly("n1", "n1", "n2");
    assertIntact();
  }

  @Test
  void noStepBeginsOnceThePlaybookHasDiedAndTheNextRunFinishes() {
    deploy(3, 1);
    engine.after("POST /services/", 1, engine::killPlaybook);
    assertThat(play(INGRESS).failed("unfinished", "playbook was not heard from").progress())
        .doesNotContain("Putting things back");
    assertThat(engine.writes()).noneMatch(line -> line.contains("/networks"));
    play(INGRESS).changed();
    assertIntact();
  }

  @Test
  void aPlaybookThatDiesBeforeTheFirstChangeLeavesNothing() {
    deploy(3, 1);
    engine.when(() -> swarm.wire.rounds > 0, engine::killPlaybook);
    play(INGRESS, BRIDGES).refused("hosts_missing", "playbook");
    assertThat(engine.writes()).isEmpty();
  }

  @Test
  void aLeaderThatIsLostBeforeTheFirstChangeIsSimplyReplaced() {
    deploy(4, 3);
    engine.when(() -> swarm.wire.rounds > 0, () -> engine.cutOff(1));
    play(BRIDGES, "only: 4").failed("hosts_missing", "n1", "No route to host");
    assertThat(engine.writes()).isEmpty();
  }

  @Test
  void aFailureSaysHowTheSwarmStandsAndNamesTheWayBack() {
    deploy(3, 1);
    engine.fault(Fault.REJECTED, "POST /networks/create", 1);
    engine.fault(Fault.REJECTED, "POST /networks/create", 2);
    Answer answer =
        play(INGRESS, "way_back: '/plans/back.json'")
            .failed(
                "unfinished",
                "Now the ingress network is missing; published port 8080/tcp of web is closed;"
                    + " every node is ready and active; service web (0 of 2) is short of tasks",
                "run the playbook again",
                "swarm_network_apply_plan set to /plans/back.json");
    assertThat(answer.json().path("changed").asBoolean()).isTrue();
  }

  @Test
  void aNodeThatIsActiveIsNotSaidToBeDrained() {
    deploy(3, 1);
    engine.fault(Fault.REJECTED, "DELETE /configs/", 1);
    assertThat(play(BRIDGES, "only: 2").failed("unfinished", "Now").msg())
        .doesNotContain("drained");
  }

  @Test
  void aResumedRunCountsTheInterruptionFromTheRunThatBeganIt() {
    deploy(3, 1);
    engine
        .killWhen(() -> truth.overlay("ingress").isMissingNode())
        .runUntilKilled(1, ROLE, args(INGRESS));
    swarm.pass(Duration.ofSeconds(90));
    assertThat(play(INGRESS).changed().json().at("/interruptions/0/seconds").asInt())
        .isBetween(90, 120);
  }

  @Test
  void aChangeThatIsPutBackStillReportsItsInterruption() {
    deploy(3, 1);
    engine.fault(Fault.REJECTED, "POST /networks/create", 1);
    assertThat(
            play(INGRESS)
                .failed("rolled_back")
                .json()
                .path("interruptions")
                .findValuesAsText("what"))
        .containsExactly("service web stopped");
  }

  @Test
  void manyDrainsAreOneLineOfTheSummary() {
    deploy(7, 1);
    assertThat(play(BRIDGES).changed().json().path("summary").valueStream().map(JsonNode::asText))
        .filteredOn(line -> line.startsWith("Interrupted"))
        .singleElement()
        .asString()
        .startsWith("Interrupted  7 nodes drained in turn");
  }

  @Test
  void theSameFaultOnSeveralNodesIsSaidOnce() {
    deploy(4, 1);
    engine.after("POST /networks/create", 1, () -> List.of(2, 3, 4).forEach(engine::cutOff));
    play(INGRESS).failed("incomplete", "Each of n2, n3 and n4 was not verified: No route to host.");
  }

  @Test
  void aWorkersStepThatAnotherRunHasLockedIsRefusedAndNotUndone() throws IOException {
    deploy(3, 1);
    cli.bridge(2, "lan", "172.20.0.0/24");
    cli.container(2, "tool", "lan");
    Path folder = Files.createDirectories(swarm.node(2).stateDir());
    try (FileChannel other =
            FileChannel.open(folder.resolve("network-tcp-n2-2375-lan.json.lock"), CREATE, WRITE);
        FileLock unused = other.lock()) {
      Answer answer =
          play(
              "ingress: {}",
              "renumber: {reserved_subnets: ['172.20.0.0/24'], pool: ['10.90.0.0/16']}",
              "gwbridge: {restart_containers: true}");
      assertThat(answer.failed("locked", "n2").progress()).doesNotContain("Putting things back");
    }
    assertThat(subnet(truth.network(2, "lan"))).isEqualTo("172.20.0.0/24");
  }
}
