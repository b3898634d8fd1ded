package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.constraint;
import static swarmwright.fake.FakeCli.port;
import static swarmwright.fake.FakeTruth.subnet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import swarmwright.fake.FakeDaemon;
import swarmwright.fake.FakeEngine.Fault;
import swarmwright.fake.FakeSwarm;
import swarmwright.lab.Answer;
import swarmwright.lab.TestJson;

/** The guards of a rebuild of docker_gwbridge, what it keeps, and how it is undone. */
class BridgeTest extends OnAFakeSwarm {
  private static final String MODULE = "swarm_gwbridge";
  private static final String REJOIN = "strategy: 'rejoin'";

  private static String move(String... more) {
    return args(subnetKey(NEW_BRIDGE), managerKey(1), String.join(", ", more));
  }

  private void assertOn(int node, String subnet) {
    assertThat(subnet(truth.gwbridge(node))).isEqualTo(subnet);
    assertIntact();
  }

  @Test
  void aWorkerNeedsAManager() {
    assertRefused(2, MODULE, args(subnetKey(NEW_BRIDGE)), "manager_needed", "n2");
  }

  @Test
  void refusesToRestartAManagerWhenQuorumWouldBeLost() {
    form(3, 3);
    takeDown(3);
    assertRefused(2, MODULE, move(), "quorum_at_risk", "n2");
    form(2, 2);
    assertRefused(2, MODULE, move(), "quorum_at_risk", "n2");
  }

  @Test
  void theLastManagerMayRestartButNotRejoin() {
    remember();
    assertRefused(1, MODULE, args(subnetKey(NEW_BRIDGE), REJOIN), "last_manager", "n1");
    assertThat(engine.run(1, MODULE, args(subnetKey(NEW_BRIDGE))).changed().warnings())
        .contains("n1");
    assertOn(1, NEW_BRIDGE);
  }

  @Test
  void aManagerCannotSeeItsOwnRejoinThrough() {
    form(3, 3);
    assertRefused(2, MODULE, args(subnetKey(NEW_BRIDGE), REJOIN), "manager_needed");
  }

  @Test
  void aManagerOfAnAutolockedSwarmRestartsOnlyWithTheRightKey() {
    form(3, 3);
    swarm.autolock();
    remember();
    assertRefused(2, MODULE, move(), "autolocked");
    assertRefused(2, MODULE, move("unlock_key: 'SWMKEY-1-other'"), "autolocked");
    engine.run(2, MODULE, move("unlock_key: '" + FakeSwarm.UNLOCK_KEY + "'")).changed();
    assertThat(swarm.node(2).isManager()).isTrue();
    assertOn(2, NEW_BRIDGE);
  }

  @Test
  void refusesARestartCommandThatCannotRun() {
    assertRefused(
        2,
        MODULE,
        move("restart_command: ['" + swarm.node(2).stateDir().resolve("missing") + "']"),
        "restart_command_unusable");
  }

  @Test
  void refusesASubnetThatOverlapsOrIsTooSmall() {
    cli.bridge(2, "lan", "10.45.0.0/16");
    cli.overlay("shop", "10.60.0.0/24");
    assertRefused(2, MODULE, move(), "subnet_overlap", "lan");
    assertRefused(
        2, MODULE, args(subnetKey("10.60.0.0/25"), managerKey(1)), "subnet_overlap", "shop");
    assertRefused(2, MODULE, args(subnetKey("10.46.0.0/30"), managerKey(1)), "subnet_too_small");
  }

  @Test
  void aServiceWithNoOtherNodeNeedsAllowDowntime() {
    cli.service("db", 1, constraint("node.hostname==n2"));
    remember();
    assertRefused(2, MODULE, move(), "nowhere_to_run", "db");
    assertThat(engine.run(2, MODULE, move("allow_downtime: true")).changed().verdicts())
        .containsExactly("accepted downtime:db");
    assertOn(2, NEW_BRIDGE);
  }

  @Test
  void standaloneContainersAreStoppedAndStartedOnlyWhenAllowed() {
    cli.overlay("tools", "10.65.0.0/24", "Attachable: true");
    cli.container(2, "guest", "tools");
    cli.container(2, "tool", "bridge");
    remember();
    assertRefused(2, MODULE, move(), "standalone_containers", "guest", "tool");
    assertThat(assertRefused(2, MODULE, move(REJOIN), "standalone_containers", "guest").msg())
        .doesNotContain("tool");
    engine.run(2, MODULE, move("restart_containers: true")).changed();
    assertOn(2, NEW_BRIDGE);
  }

  @Test
  void aContainerThatAStopWouldRemoveIsAlwaysRefused() {
    cli.send(2, "POST /containers/create?name=fleeting", "{HostConfig: {AutoRemove: true}}");
    cli.send(2, "POST /containers/fleeting/start", "{}");
    assertRefused(2, MODULE, move("restart_containers: true"), "standalone_containers", "fleeting");
  }

  @Test
  void refusesToRejoinANodeWhoseIdIsInAConstraint() {
    cli.service("db", 0, constraint("node.id==node2"));
    assertRefused(2, MODULE, move(REJOIN), "service_pinned", "db");
  }

  @Test
  void aGhostIsClearedByARestartAndNotByARejoin() {
    cli.haunt(2);
    assertRefused(2, MODULE, args(managerKey(1), REJOIN), "ghost_ingress");
    assertThat(engine.run(2, MODULE, args(managerKey(1))).changed().json().path("reasons"))
        .isEqualTo(TestJson.parse("['ghost']"));
    assertThat(truth.network(2, "ingress").isMissingNode()).isTrue();
  }

  @Test
  void aBridgeThatHasLostTheSandboxIsRepairedWithItsSettings() {
    remember();
    engine.run(2, MODULE, args(managerKey(1))).unchanged();
    cli.breakBridge(2);
    assertThat(engine.run(2, MODULE, args(managerKey(1))).changed().json().path("reasons"))
        .isEqualTo(TestJson.parse("['broken']"));
    assertOn(2, OLD_BRIDGE);
  }

  @Test
  void aBridgeWithNothingAttachedIsSimplyMadeWithDockersOwnOptions() {
    FakeDaemon outsider = swarm.addDaemon();
    engine.run(4, MODULE, args(subnetKey(NEW_BRIDGE))).changed();
    assertThat(subnet(truth.gwbridge(4))).isEqualTo(NEW_BRIDGE);
    assertThat(truth.gwbridge(4).path("Options")).isEqualTo(truth.gwbridge(1).path("Options"));
    assertThat(outsider.restarts()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"restart, 1, true", "rejoin, 0, false"})
  void aManagerKeepsItsRoleLabelsAndAvailability(String strategy, int restarts, boolean keepsId) {
    form(3, 3);
    cli.service("web", 3, port(8080));
    cli.label(2, "zone", "b");
    cli.availability(2, "pause");
    remember();
    Answer answer =
        engine.run(2, MODULE, move("mtu: 1400, strategy: '" + strategy + "'")).changed();
    assertThat(answer.json().path("node_id").asText()).isEqualTo(swarm.node(2).nodeId());
    assertThat(swarm.node(2).nodeId().equals("node2")).isEqualTo(keepsId);
    assertThat(swarm.node(2).restarts()).isEqualTo(restarts);
    assertThat(truth.gwbridge(2).at("/Options/com.docker.network.driver.mtu").asText())
        .isEqualTo("1400");
    assertOn(2, NEW_BRIDGE);
  }

  @Test
  void aDrainThatTimesOutPutsTheNodeBackUntouched() {
    cli.service("web", 3, port(8080));
    swarm.workload("web").hang();
    JsonNode bridge = truth.gwbridge(2).path("Id");
    remember();
    engine.when(() -> truth.availability(2).equals("drain"), this::healOnceBackInService);
    engine.run(2, MODULE, move("wait_timeout: 20")).failed("rolled_back", "web");
    assertThat(truth.gwbridge(2).path("Id")).isEqualTo(bridge);
    assertThat(swarm.node(2).restarts()).isZero();
    assertIntact();
  }

  private void healOnceBackInService() {
    engine.when(() -> truth.availability(2).equals("active"), swarm.workload("web")::heal);
  }

  @ParameterizedTest
  @ValueSource(strings = {"restart", "rejoin"})
  void putsTheOldBridgeBackWhenDockerRejectsTheNewOne(String strategy) {
    cli.service("web", 3, port(8080));
    cli.container(2, "tool", "bridge");
    remember();
    engine.fault(Fault.REJECTED, "POST /networks/create", 1);
    engine
        .run(2, MODULE, move("restart_containers: true, strategy: '" + strategy + "'"))
        .failed("rolled_back", "n2");
    assertOn(2, OLD_BRIDGE);
  }

  @Test
  void aRestartThatLeavesTheDaemonDownIsReportedAndTheNextRunFinishes() {
    cli.service("web", 3, port(8080));
    remember();
    swarm.node(2).failToStart(true);
    engine.run(2, MODULE, move("wait_timeout: 20")).failed("restart_failed", "n2");
    assertThat(truth.availability(2)).isEqualTo("drain");
    assertThat(engine.check(2, MODULE, move()).changed().json().has("unfinished")).isTrue();
    swarm.node(2).failToStart(false);
    engine.run(2, MODULE, args(managerKey(1))).changed();
    assertOn(2, NEW_BRIDGE);
  }

  @Test
  void aDaemonThatNoUnfinishedWorkLeftDownIsNotStarted() {
    swarm.node(2).stop();
    assertThat(engine.run(2, MODULE, move("wait_timeout: 5")).status()).isOne();
    assertThat(swarm.node(2).isUp()).isFalse();
  }

  @Test
  void checkModeSaysWhyAndHowTheNodeWouldBeRebuilt() {
    ObjectNode result = (ObjectNode) engine.check(2, MODULE, move()).changed().json();
    assertThat(result.retain("node_id", "disruptive", "strategy", "reasons"))
        .isEqualTo(
            TestJson.parse(
                "{node_id: 'node2', disruptive: true, strategy: 'restart', reasons:"
                    + " ['settings']}"));
  }

  @Test
  void refusesANodeOfAnotherSwarm() {
    cli.send(2, "POST /swarm/leave", "{}");
    cli.send(2, "POST /swarm/init", "{AdvertiseAddr: '127.0.0.1'}");
    swarm.settle();
    assertRefused(2, MODULE, move(), "foreign_node");
  }

  @Test
  void anUnfinishedRebuildBlocksThatOfAnotherNode() {
    engine.killWhen(() -> truth.availability(2).equals("drain")).runUntilKilled(2, MODULE, move());
    assertRefused(3, MODULE, move(), "other_work_unfinished", "n2");
  }

  @Test
  void dockerNetworkRebuildsTheBridgeInTheSameWay() {
    cli.service("web", 3, port(8080));
    remember();
    engine
        .run(
            2,
            "docker_network",
            args("name: 'docker_gwbridge'", poolKey(NEW_BRIDGE), managerKey(1)))
        .changed();
    assertThat(swarm.node(2).restarts()).isOne();
    assertOn(2, NEW_BRIDGE);
  }

  @Test
  void theManagerThatHoldsTheLockIsUnlockedAfterItsOwnRestart() {
    form(2, 1);
    swarm.autolock();
    engine
        .run(
            1,
            "swarm_gwbridge",
            args(subnetKey(NEW_BRIDGE), "unlock_key: '" + FakeSwarm.UNLOCK_KEY + "'"))
        .changed();
    truth.assertHealthy();
  }
}
