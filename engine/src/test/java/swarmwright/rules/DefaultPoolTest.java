package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static swarmwright.fake.FakeTruth.subnet;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import swarmwright.address.Subnet;
import swarmwright.fake.FakeEngine;
import swarmwright.lab.Answer;

/** Moving the pool from which the swarm gives overlays their subnets. */
class DefaultPoolTest extends OnAFakeSwarm {
  private static final String MODULE = "swarm_renumber";
  private static final String RESERVED = "reserved_subnets: ['10.0.0.0/8', '172.16.0.0/12']";
  private static final String RANGES = RESERVED + ", pool: ['192.168.128.0/17']";
  private static final String MOVE = RANGES + ", move_default_pool: true";
  private static final String OLD = "10.0.0.0/8";
  private static final String NEW = "192.168.128.0/18";

  @BeforeEach
  void keepStateFiles() {
    swarm.keepStateFiles();
  }

  private Answer renumber(String... keys) {
    return engine.run(1, MODULE, args(keys));
  }

  private List<String> pools() {
    return IntStream.rangeClosed(1, swarm.size())
        .mapToObj(node -> swarm.node(node).stateFile.pool())
        .toList();
  }

  private String nextOverlay() {
    cli.send(1, "POST /networks/create", "{Name: 'later', Driver: 'overlay'}");
    return subnet(truth.overlay("later"));
  }

  private JsonNode findings(String... keys) {
    return engine.run(1, "swarm_network_info", args(keys)).json().path("findings");
  }

  private String joining(String role) {
    return "state: 'joined', manager_host: '" + swarm.node(1).host() + "', role: '" + role + "'";
  }

  @Test
  void thePoolMovesInTheRestartThatMovesTheBridgesAndComesBackWithThem() {
    Answer answer = renumber(MOVE).changed();

    assertThat(pools()).containsOnly(NEW);
    assertThat(List.of(1, 2, 3)).allMatch(node -> swarm.node(node).restarts() == 1);
    assertThat(answer.json().path("overview").toString())
        .containsPattern("new overlays +swarm +10.0.0.0/8 in /24s +" + NEW);
    assertThat(truth.subnets().values())
        .noneMatch(subnet -> Subnet.parse(NEW).overlaps(Subnet.parse(subnet)));
    assertThat(findings(RESERVED, "nodes: " + swarm.hosts())).isEmpty();
    renumber(MOVE).unchanged();
    renumber(RANGES).unchanged();

    renumber("apply_plan: " + answer.json().path("way_back")).changed();
    assertThat(pools()).containsOnly(OLD);
    assertThat(swarm.get(1, "/configs")).isEmpty();
    assertThat(nextOverlay()).startsWith("10.0.");
  }

  @Test
  void aSavedPlanMovesItAndCheckModeDoesNot() {
    JsonNode plan = engine.check(1, MODULE, args(MOVE)).changed().json().path("saved_plan");
    assertThat(swarm.node(1).stateFile.path()).content().doesNotContain(NEW);

    String edited = plan.toString().replace("[\"" + NEW, "[\"192.168.0.0/18");
    assertThat(renumber("apply_plan: " + edited).msg()).contains("it has been edited");
    renumber("apply_plan: " + plan).changed();

    assertThat(nextOverlay()).isEqualTo("192.168.128.0/24");
  }

  @Test
  void theRoleMovesIt() {
    Answer answer =
        engine.run(1, FakeEngine.ROLE, "{ingress: {}, renumber: {" + MOVE + "}}").changed();

    assertThat(answer.json().path("summary").toString())
        .contains("the swarm's pool on", "a new overlay gets a subnet of " + NEW);

    assertThat(pools()).containsOnly(NEW);
  }

  @Test
  void aRunAfterAnAcceptedRiskRestartsEachDaemonForThePoolAlone() {
    renumber(RANGES, renumber(RANGES).refused("at_risk", "Set move_default_pool").acceptKey())
        .changed();
    Map<String, String> subnets = truth.subnets();

    assertThat(renumber(MOVE).changed().json().path("plan").findValuesAsText("kind"))
        .contains("edit_swarm_pool")
        .doesNotContain("edit_daemon_config", "rebuild_bridge");

    assertThat(truth.subnets()).isEqualTo(subnets);
    assertThat(nextOverlay()).startsWith("192.168.");
  }

  @Test
  void placeholdersFollowThePoolThatIsInForce() {
    renumber("reserved_subnets: ['10.0.0.0/9'], pool: ['100.80.0.0/16']").changed();
    renumber(MOVE).changed();

    renumber("reserved_subnets: ['10.0.0.0/8', '192.168.128.0/20'], pool: ['100.80.0.0/16']")
        .changed();

    assertThat(nextOverlay()).isEqualTo("192.168.144.0/24");
  }

  @Test
  void itIsRefusedWhereItCannotWork() throws IOException {
    assertRefused(
        1, MODULE, args(RESERVED, "move_default_pool: true"), "invalid_setting", "Set both");
    assertRefused(
        1,
        MODULE,
        args(
            "reserved_subnets: ['10.0.0.0/8'], pool: ['192.168.128.0/21'], move_default_pool:"
                + " true"),
        "pool_too_small",
        "new overlays");

    // The path leads to another daemon's folder.
    String certificate = "certificates/swarm-node.crt";
    Files.writeString(
        swarm.node(2).stateFile.path().resolveSibling(certificate),
        Files.readString(swarm.node(1).stateFile.path().resolveSibling(certificate)));
    assertRefused(1, MODULE, args(MOVE), "daemon_config_unusable", "docker-state.json on n2");
  }

  @Test
  void aNodeThatDoesNotTakeThePoolIsPutBack() {
    swarm.node(2).stateFile.loseNextEdit();

    renumber(MOVE).failed("rolled_back", "n2 has not taken the swarm's pool");

    assertThat(swarm.node(2).stateFile.pool()).isEqualTo(OLD);
    truth.assertHealthy();
    renumber(MOVE).changed();
    assertThat(pools()).containsOnly(NEW);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRunThatIsKilledBetweenTheEditAndTheRestartIsFinishedOrReversed(boolean goesBack) {
    String goal =
        "reserved_subnets: ['10.0.0.0/8'], pool: ['192.168.128.0/17'], move_default_pool: true";
    JsonNode back = engine.check(1, MODULE, args(goal)).json().path("way_back");
    File file = swarm.node(2).stateFile.path().toFile();
    engine.killWhen(() -> contentOf(file).contains(NEW)).runUntilKilled(1, MODULE, args(goal));
    assertThat(pools()).containsOnly(OLD);

    renumber(goesBack ? "apply_plan: " + back : goal).changed();

    assertThat(pools()).containsOnly(goesBack ? OLD : NEW);
    assertThat(contentOf(file).contains(NEW)).isEqualTo(!goesBack);
    truth.assertHealthy();
  }

  @Test
  void aDaemonThatRejectsItsConfigGivesUpThePoolToo() {
    swarm.node(2).reject("bip");

    renumber(
            "reserved_subnets: ['10.0.0.0/8', '172.17.0.0/16'], pool: ['100.80.0.0/16'],"
                + " move_default_pool: true")
        .failed("rolled_back", "old daemon.json back");

    assertThat(swarm.node(2).stateFile.pool()).isEqualTo(OLD);
  }

  @Test
  void aSwarmThatHandsOutAnotherSubnetFailsTheProof() {
    engine.before("POST /networks/create", 2, swarm.node(1).stateFile::reset);

    renumber("reserved_subnets: ['10.0.0.0/8'], pool: ['100.80.0.0/16'], move_default_pool: true")
        .failed("not_as_requested", "gave a new overlay 10.0.");

    assertThat(swarm.get(1, "/configs")).isEmpty();
  }

  @Test
  void theAuditNamesANodeThatLostThePoolAndTheNextRunRestartsOnlyThat() {
    renumber(MOVE).changed();
    swarm.node(1).stateFile.reset();

    assertThat(findings(RESERVED).findValuesAsText("code"))
        .containsExactly("pool_overlap", "swarm_pool_drift");
    assertThat(findings().toString())
        .contains("If n1 leads the swarm, new overlays come from " + OLD);
    renumber(MOVE).changed();

    assertThat(pools()).containsOnly(NEW);
    assertThat(swarm.node(2).restarts()).isOne();
  }

  @Test
  void aNewNodeBecomesAManagerOnlyOnceItHasThePool() {
    renumber(MOVE).changed();
    swarm.addDaemon();
    engine
        .run(4, "swarm_member", args(joining("manager")))
        .refused("at_risk", "Join it as a worker", "pool:swarm");

    engine.run(4, "swarm_member", args(joining("worker"))).changed();
    String promotion =
        args("state: 'joined', role: 'manager', node_id: '" + swarm.node(4).nodeId() + "'");
    assertThat(findings().toString()).contains("If n4 is promoted");
    engine.run(1, "swarm_member", promotion).refused("at_risk", "n4 would bring the old one back");
    engine.run(4, "swarm_member", args(joining("manager"))).refused("at_risk", "move_default_pool");

    renumber(MOVE).changed();
    engine.run(1, "swarm_member", promotion).changed();
    assertThat(pools()).containsOnly(NEW);
    assertThat(findings()).isEmpty();
  }

  @Test
  void aManagerThatIsAcceptedWithoutThePoolIsWarnedOf() {
    renumber(MOVE).changed();
    swarm.addDaemon();

    Answer answer =
        engine.run(4, "swarm_member", args(joining("manager"), "accept: ['pool:swarm']")).changed();

    assertThat(answer.warnings()).contains("n4 would bring the old one back");
  }

  @Test
  void theRoleSwarmClusterInvitesNoNewManager() {
    renumber(MOVE).changed();
    String question = "ask: 'invitation', hosts: [{name: 'n4', state: 'inactive', manager: false}]";

    engine
        .run(1, "swarm_cluster_plan", args(question, "managers: ['n1', 'n4']"))
        .refused("at_risk", "n4", "swarm_managers");
    engine.run(1, "swarm_cluster_plan", args(question, "managers: ['n1']")).unchanged();
  }

  @Test
  void aManagerIsNotRebuiltByARejoin() {
    renumber(MOVE).changed();
    cli.role(2, "manager");
    cli.role(3, "manager");
    swarm.settle();

    engine
        .run(
            2,
            "swarm_gwbridge",
            args("force: true, strategy: 'rejoin', manager_host: '" + swarm.node(1).host() + "'"))
        .refused("invalid_setting", "after a rejoin");
  }

  @ParameterizedTest
  @ValueSource(strings = {"n2 POST /networks/create", "POST /nodes/node2/update"})
  void anAbortGivesTheNodeInHandItsPoolAndItsFileBack(String write) {
    String docker0 = subnet(truth.network(2, "bridge"));
    // The second update of the node ends its drain, after its restart.
    engine
        .fault(FakeEngine.Fault.KILL_AFTER, write, write.startsWith("n2") ? 1 : 2)
        .runUntilKilled(1, FakeEngine.ROLE, "{renumber: {" + MOVE + "}}");

    new FakeEngine(swarm).run(1, FakeEngine.ROLE, args(AbortTest.ABORT)).changed();

    swarm.node(2).restart();
    swarm.settle();
    assertThat(pools()).containsOnly(OLD);
    assertThat(subnet(truth.network(2, "bridge"))).isEqualTo(docker0);
    assertThat(swarm.node(2).storedConfig().toString()).doesNotContain("192.168");
  }

  @Test
  void aMoveInSeveralRunsIsProvedInTheLastAndHasOneWayBack() {
    JsonNode first = renumber(MOVE, "max_nodes: 1").changed().json();
    assertThat(pools()).containsExactly(OLD, NEW, OLD);
    JsonNode last = renumber(MOVE, "earlier_way_back: " + first.path("way_back")).changed().json();
    assertThat(pools()).containsOnly(NEW);
    assertThat(findings(RESERVED, "nodes: " + swarm.hosts())).isEmpty();

    renumber("apply_plan: " + last.path("way_back")).changed();
    assertThat(pools()).containsOnly(OLD);
    assertThat(nextOverlay()).startsWith("10.0.");
  }
}
