package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeEngine.ROLE;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import swarmwright.fake.FakeDaemon;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeEngine.Fault;
import swarmwright.lab.Answer;

/** The playbook repair, given what the audit finds. */
class RepairTest extends InAPlay {
  private static final String REPAIR = "role: {action: 'repair'}";

  RepairTest() {
    deploy(4, 1);
  }

  private JsonNode findings(String more, String... ignored) {
    String nodes =
        IntStream.rangeClosed(2, swarm.size())
            .mapToObj(swarm::node)
            .filter(FakeDaemon::isUp)
            .map(node -> "'" + node.host() + "'")
            .collect(Collectors.joining(", ", "nodes: [", "]"));
    JsonNode seen =
        engine
            .run(1, "swarm_network_info", args(nodes, "settle_time: 0", more))
            .unchanged()
            .json()
            .path("findings");
    return engine
        .run(
            1,
            "swarm_audit_plan",
            args(
                "hosts: ['n1'], is_manager: {n1: true}, fail_on: 'never'",
                "findings: " + seen,
                "ignore: " + Stream.of(ignored).map(each -> "'" + each + "'").toList()))
        .unchanged()
        .json()
        .path("findings");
  }

  private String request(String... more) {
    return args(REPAIR, "findings: " + findings(""), String.join(", ", more));
  }

  private List<String> ids() {
    return findings("").valueStream().map(each -> each.path("id").asText()).toList();
  }

  private List<String> codes() {
    return findings("").findValuesAsText("code");
  }

  @Test
  void aHealthySwarmIsLeftAlone() {
    engine.run(1, ROLE, request()).unchanged();
    assertThat(engine.writes()).isEmpty();
  }

  @Test
  void faultsOfSeveralKindsAreOnePlanThatCheckModeShows() {
    cli.breakBridge(2);
    swarm.node(4).leakEndpoint("docker_gwbridge", "leftover");
    assertThat(codes()).contains("broken_gwbridge", "stale_endpoint");

    JsonNode shown = engine.check(1, ROLE, request()).changed().json().path("plan");
    assertThat(engine.writes()).isEmpty();

    assertThat(engine.run(1, ROLE, request()).changed().json().path("plan")).isEqualTo(shown);
    assertThat(codes()).isEmpty();
    assertThat(swarm.node(4).restarts()).isZero();
    assertIntact();
  }

  @Test
  void aGhostIsClearedByARestartOfItsNodeAlone() {
    form(3, 1);
    cli.haunt(3);
    assertThat(codes()).contains("ghost_network");
    engine.run(1, ROLE, request()).changed();
    assertThat(codes()).isEmpty();
    assertThat(List.of(swarm.node(2).restarts(), swarm.node(3).restarts())).containsExactly(0, 1);
  }

  @Test
  void anIgnoredFindingIsNotMended() {
    cli.breakBridge(2);
    cli.breakBridge(3);
    play(REPAIR, "findings: " + findings("", "broken_gwbridge:" + swarm.node(3).nodeId()))
        .changed();
    assertThat(ids()).containsExactly("broken_gwbridge:" + swarm.node(3).nodeId());
  }

  @Test
  void aNodeThatIsDownIsLeftWithItsRemedyUntilItIsDeclaredGone() {
    takeDown(4);
    swarm.pass(Duration.ofMinutes(1));
    Answer left = engine.run(1, ROLE, request()).unchanged();
    assertThat(left.json().path("overview").toString()).contains("LEAVE", "gone:n4");

    engine.run(1, ROLE, request("renumber: {accept: ['gone:n4']}")).changed();
    assertThat(truth.members()).containsExactly("n1", "n2", "n3");
  }

  @Test
  void aSavedRepairDoesNoMoreThanWasReviewed() {
    swarm.node(2).leakEndpoint("docker_gwbridge", "leftover");
    String apply =
        "renumber: {apply_plan: "
            + engine.check(1, ROLE, request()).changed().json().path("saved_plan")
            + "}";
    assertRefused(1, ROLE, args(apply), "stale_plan", "playbook repair");

    swarm.node(3).leakEndpoint("docker_gwbridge", "another");
    assertRefused(1, ROLE, request(apply), "stale_plan", "another");

    String late =
        findings("")
            .valueStream()
            .filter(each -> each.toString().contains("another"))
            .findFirst()
            .orElseThrow()
            .path("id")
            .asText();
    play(REPAIR, "findings: " + findings("", late), apply).changed();
    assertThat(ids()).containsExactly(late);
  }

  @Test
  void aFileThatWasOverwrittenGetsItsKeysBack() throws IOException {
    engine.run(1, "swarm_renumber", args(RenumberTest.RANGES, "strategy: 'stop'")).changed();
    JsonNode file = swarm.node(2).storedConfig();
    Map<String, String> subnets = truth.subnets();
    Files.writeString(swarm.node(2).daemonConfig(), "{}");

    String drift =
        "findings: [{id: 'daemon_config_drift:"
            + swarm.node(2).nodeId()
            + "', code: 'daemon_config_drift', msg: '', remedy: ''}]";
    play(REPAIR, drift, "renumber: " + args(RenumberTest.RANGES)).changed();

    assertThat(swarm.node(2).storedConfig()).isEqualTo(file);
    assertThat(truth.subnets()).isEqualTo(subnets);
  }

  @Test
  void unfinishedWorkComesFirst() {
    new FakeEngine(swarm)
        .fault(Fault.KILL_AFTER, "DELETE /networks/", 1)
        .runUntilKilled(1, ROLE, args(INGRESS));
    assertRefused(1, ROLE, request(), "other_work_unfinished", "swarmwright.docker.abort");
  }

  @Test
  void onlyFindingsThatAreNotIgnoredFailTheAuditAndAMistypedCodeIsRefused() {
    cli.breakBridge(2);
    swarm.node(3).leakEndpoint("docker_gwbridge", "leftover");
    String audit =
        "hosts: ['n1'], is_manager: {n1: true}, fail_on: 'warning', findings: " + findings("");
    assertThat(
            engine
                .run(1, "swarm_audit_plan", args(audit, "ignore: ['broken_gwbridge']"))
                .json()
                .path("failures"))
        .singleElement()
        .asString()
        .contains("leftover");
    assertThat(engine.run(1, "swarm_audit_plan", args(audit, "ignore: ['broken_gwbrige']")).msg())
        .contains("Did you mean \"broken_gwbridge\"");
  }
}
