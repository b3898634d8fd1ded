package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeEngine.ROLE;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeEngine.Fault;
import swarmwright.lab.Answer;

/** The playbook status. Every use of it here also checks that it writes nothing. */
class StatusTest extends InAPlay {
  private static final String REBUILD =
      "only: 2, gwbridge: {subnet: '" + NEW_BRIDGE + "', restart_containers: true}";

  private String status(String... more) {
    FakeEngine own = new FakeEngine(swarm);
    Answer answer =
        own.run(1, ROLE, args("role: {action: 'status'}", String.join(", ", more))).unchanged();
    assertThat(own.writes()).isEmpty();
    return answer
        .json()
        .path("overview")
        .valueStream()
        .map(JsonNode::asText)
        .collect(Collectors.joining("\n"));
  }

  @Test
  void aHealthySwarmIsIdle() {
    deploy(2, 1);
    assertThat(status()).startsWith("IDLE").doesNotContain("closed", "Next");
  }

  @Test
  void aDeadRunIsNamedWithItsStepAndThePortsThatItClosed() {
    deploy(2, 1);
    engine.after("DELETE /networks/", 1, engine::killPlaybook);
    play(INGRESS);
    assertThat(status())
        .startsWith("UNFINISHED   replace the ingress network")
        .contains(
            " through n1",
            "the ingress network is missing",
            "published port 8080/tcp of web is closed",
            "web (0 of 2)",
            "swarmwright.docker.abort")
        .containsPattern("Last seen +\\[\\d+/\\d+] Create the ingress network");
  }

  @Test
  void aPortThatADetourServesIsNotCalledClosed() {
    deploy(2, 1);
    engine
        .fault(Fault.KILL_AFTER, "DELETE /networks/", 1)
        .runUntilKilled(1, ROLE, args(INGRESS.replace("stop", "detour")));
    assertThat(status())
        .contains(
            "8080/tcp of web is withdrawn",
            "a detour is standing",
            "ports of n2 go through a detour")
        .doesNotContain("closed");
  }

  @Test
  void aRebuildShowsItsNodeAndItsContainers() {
    deploy(2, 1);
    cli.container(2, "tool", "bridge");
    engine
        .fault(Fault.KILL_AFTER, "n2 DELETE /networks/", 1)
        .runUntilKilled(1, ROLE, args(REBUILD));
    assertThat(status())
        .containsOnlyOnce("UNFINISHED")
        .contains(
            "node n2 is left drained",
            "container tool on n2 is stopped",
            "published ports are closed there");
    assertThat(status("hosts: [2], stand_in: 1")).contains("node n2 is left drained");
  }

  @Test
  void aNodesOwnJournalIsReadWhileNoDaemonAnswers() {
    deploy(1, 1);
    engine
        .fault(Fault.KILL_AFTER, "DELETE /networks/", 1)
        .runUntilKilled(
            1, ROLE, args("gwbridge: {subnet: '" + NEW_BRIDGE + "', allow_downtime: true}"));
    swarm.node(1).stop();
    assertThat(status())
        .contains(
            "in the journal of n1",
            "Rebuild the bridge of n1",
            "no manager answers",
            "the daemon of n1 does not answer");
    assertThat(swarm.node(1).isUp()).isFalse();
  }

  @Test
  void aRunThatWorksOnANodeIsAliveAndIsNotAborted() {
    deploy(2, 1);
    cli.bridge(2, "lan", "172.20.0.0/24");
    cli.container(2, "tool", "lan");
    engine.after(
        "n2 DELETE /networks/",
        1,
        () -> {
          assertThat(status())
              .startsWith("RUNNING")
              .contains("Remove network lan", "container tool on n2 is off network lan")
              .doesNotContain("Next");
          assertRefused(1, ROLE, args(AbortTest.ABORT), "locked", "n2");
        });
    engine.run(2, "docker_network", args("name: 'lan'", poolKey("10.70.0.0/24"))).changed();
    assertThat(engine.hasFired()).isTrue();
  }

  @Test
  void aRunThatRenewsTheLockIsAliveAndIsNotAborted() {
    deploy(2, 1);
    engine.fault(Fault.KILL_AFTER, "DELETE /networks/", 1).runUntilKilled(1, ROLE, args(INGRESS));
    assertThat(
            withHeartbeat()
                .run(1, ROLE, args("role: {action: 'status'}"))
                .unchanged()
                .json()
                .at("/runs/0/alive")
                .asBoolean())
        .isTrue();
    withHeartbeat()
        .check(1, ROLE, args(AbortTest.ABORT))
        .refused("locked", "replace the ingress network");
    assertThat(status()).startsWith("UNFINISHED");
  }

  private FakeEngine withHeartbeat() {
    JsonNode lock = swarm.get(1, "/configs").get(0);
    String renewal =
        "POST /configs/%s/update?version=%s"
            .formatted(lock.path("ID").asText(), lock.at("/Version/Index"));
    return new FakeEngine(swarm)
        .after("GET /configs", 5, () -> cli.send(1, renewal, lock.path("Spec").toString()));
  }
}
