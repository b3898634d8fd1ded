package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.on;
import static swarmwright.fake.FakeCli.port;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeTruth;
import swarmwright.lab.Answer;
import swarmwright.services.PortRedirect;

/** The strategy detour, and keep_ports. */
class DetourTest extends WithClients {
  private static String moveBridge(boolean keepPorts) {
    return args(subnetKey(NEW_BRIDGE), managerKey(1), "keep_ports: " + keepPorts);
  }

  private List<String> findings() {
    return engine
        .run(1, "swarm_network_info", args("nodes: " + swarm.hosts(), "settle_time: 0"))
        .json()
        .path("findings")
        .findValuesAsText("code");
  }

  @Test
  void everyNodeAnswersThroughoutADrainedOneToo() {
    cli.availability(3, "drain");
    deployWith("single", 1);
    Answer answer = watched().run(1, INGRESS, moveIngress("detour")).changed();
    assertThat(unserved).isEmpty();
    assertThat(ingressSubnet()).isEqualTo(NEW_INGRESS);
    assertThat(swarm.workload("shop").starts()).hasSize(2 * (1 + 2));
    assertThat(swarm.workload("site").starts()).hasSize(2 * (1 + 2));
    assertThat(swarm.workload("single").starts()).hasSize(1 + 4);
    assertThat(answer.warnings())
        .contains(
            "services shop and site is replaced twice",
            "only half of the tasks of service site",
            "service single is replaced four times",
            "no health check");
    assertIntact();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          3 | {}
          9 | {}
          4 | {TaskTemplate: {Placement: {MaxReplicas: 2}}}
          3 | {TaskTemplate: {Resources: {Reservations: {MemoryBytes: 60}}}}
          3 | {Mode: {Global: {}}}
          2 | {UpdateConfig: {Parallelism: 0, FailureAction: 'rollback'}}
          """)
  void aServiceWithNoOverlayIsRestartedTwiceAndAnswersThroughout(int tasks, String keys) {
    deployWith("odd", tasks, keys.substring(1, keys.length() - 1));

    watched().run(1, INGRESS, moveIngress("detour")).changed();

    assertThat(unserved).isEmpty();
    assertThat(swarm.workload("odd").starts()).hasSize(tasks * (1 + 2));
    assertIntact();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void aServiceThatIsHalfWayGoesOnAnsweringLongAfterAKill(int update) {
    deploy();
    watched()
        .fault(FakeEngine.Fault.KILL_AFTER, "POST /services/site/update", update)
        .runUntilKilled(1, INGRESS, moveIngress("detour"));
    swarm.pass(Duration.ofHours(1));

    watched().run(1, INGRESS, moveIngress("detour"));

    assertThat(unserved).isEmpty();
    assertThat(ingressSubnet()).isEqualTo(NEW_INGRESS);
    assertIntact();
  }

  @Test
  void aHalfThatCannotStartIsPutBackBeforeAnyNodeSwitches() {
    deploy();
    FakeEngine run = watched();
    run.before("POST /services/site/update", 1, () -> swarm.workload("site").fail("no such file"));

    run.run(1, INGRESS, moveIngress("detour")).failed("rolled_back", "service site has 0 of 1");

    assertThat(unserved).isEmpty();
    assertThat(swarm.workload("site").starts()).hasSize(2);
    assertIntact();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFirewallThatDropsOnlyForwardedPacketsStopsTheSwitch(boolean byRole) {
    deployWith("single", 1);
    FakeEngine run = watched();
    swarm.node(2).dropForwarded(isOnDetour -> isOnDetour);

    (byRole
            ? run.run(
                1,
                FakeEngine.ROLE,
                args("ingress: " + args(subnetKey(NEW_INGRESS), "strategy: 'detour'")))
            : run.run(1, INGRESS, moveIngress("detour")))
        .failed(
            "rolled_back", "TCP port 8080 of " + swarm.node(2).address(), "not through the detour");
    watched()
        .run(
            2,
            "swarm_gwbridge",
            args(subnetKey(NEW_BRIDGE), managerKey(1), "keep_ports: true", "allow_downtime: true"))
        .failed("detour_unusable", "not through the detour", "no service was touched");

    assertThat(unserved).isEmpty();
    assertIntact();
  }

  @Test
  void aPortThatTheFirewallHidesIsNotOpenedByTheDetour() {
    deploy();
    swarm.node(3).dropForwarded(isOnDetour -> !isOnDetour);

    watched()
        .run(1, INGRESS, moveIngress("detour"))
        .failed("rolled_back", "the detour would open it");

    assertThat(unserved).containsExactly("n3 tcp/8080", "n3 tcp/8081");
    assertIntact();
  }

  @Test
  void theDetourStaysWhileTheNewMeshIsClosedFromOutside() {
    deploy();
    stopAtAMeshThatIsClosedOnNode2();
    swarm.node(2).dropForwarded(isOnDetour -> false);
    watched().run(1, INGRESS, moveIngress("detour")).changed();

    assertThat(unserved).isEmpty();
    assertIntact();
  }

  @Test
  void aNodeEndsTheConnectionsThatItHasSentOnToAPeer() {
    deploy();
    swarm.client.home = swarm.node(2);

    assertThat(engine.run(2, "swarm_gwbridge", moveBridge(true)).changed().warnings())
        .doesNotContain("may hang");
    assertThat(engine.run(3, "swarm_gwbridge", moveBridge(true)).changed().warnings())
        .contains("n3 has sent on to a peer may hang");

    assertThat(swarm.client.ended)
        .extracting(PortRedirect::node)
        .containsExactly(Optional.of(swarm.node(2).address()));
  }

  @Test
  void whatNoOtherMachineCouldTryIsNamed() {
    deploy();
    swarm.client.home = swarm.node(1);
    swarm.node(2).dropForwarded(isOnDetour -> true);
    assertThat(engine.run(1, INGRESS, moveIngress("detour")).changed().warnings())
        .contains(
            "The engine runs on " + swarm.node(1).address(),
            "no answer from TCP ports 8080 and 8081");

    swarm.client.isRoot = false;
    assertThat(engine.run(3, "swarm_gwbridge", moveBridge(true)).changed().warnings())
        .contains("source ports below 1024");
  }

  @Test
  void noFurtherTaskStopsWhileANodeHasYetToCatchUpWithTheFirst() {
    deploy();
    Set<Integer> startsMeanwhile = new TreeSet<>();
    List<Duration> asked = new ArrayList<>();
    swarm
        .node(3)
        .lagMeshWhile(
            () -> {
              if (!ingressSubnet().equals(NEW_INGRESS)) {
                return false;
              }
              asked.add(swarm.time.uptime());
              boolean lags = !swarm.time.hasPassed(Duration.ofSeconds(20), asked.get(0));
              if (lags) {
                startsMeanwhile.add(swarm.workload("shop").starts().size());
              }
              return lags;
            });
    engine.run(1, INGRESS, moveIngress("detour")).changed();
    // Two at first, two without their ports, and one that is back.
    assertThat(startsMeanwhile).containsExactly(5);
    assertThat(swarm.workload("shop").starts()).hasSize(6);
    assertIntact();
  }

  @Test
  void aNodeWithTheNftablesBackEndTakesPart() {
    deploy();
    swarm.node(2).useFirewall("nftables");

    watched().run(1, INGRESS, moveIngress("detour")).changed();
    watched().run(2, "swarm_gwbridge", moveBridge(true)).changed();

    assertThat(unserved).isEmpty();
    assertIntact();
  }

  @Test
  void underRollingNoNodeDoes() {
    deploy();
    watched().run(1, INGRESS, moveIngress("rolling")).changed();
    assertThat(unserved).hasSize(6);
  }

  @Test
  void aKilledRunLeavesItServingAndTheAuditNamesIt() {
    deploy();
    watched()
        .fault(FakeEngine.Fault.KILL_AFTER, "DELETE /networks/net1", 1)
        .runUntilKilled(1, INGRESS, moveIngress("detour"));
    swarm.pass(Duration.ofMinutes(1));
    assertThat(truth.overlay("ingress").isMissingNode()).isTrue();
    assertThat(findings()).contains("detour_left");
    assertRefused(1, INGRESS, args(subnetKey(NEW_INGRESS)), "hosts_missing", "n2 and n3");

    watched().run(1, INGRESS, moveIngress("stop")).changed();
    assertThat(unserved).isEmpty();
    assertThat(findings()).isEmpty();
    assertIntact();
  }

  @Test
  void theRelayStaysUntilANodeThatWasDownHasGivenItsPortsBack() {
    deploy();
    engine
        .fault(FakeEngine.Fault.KILL_AFTER, "DELETE /networks/net1", 1)
        .runUntilKilled(1, INGRESS, moveIngress("detour"));
    takeDown(3);
    engine
        .run(1, INGRESS, args(subnetKey(NEW_INGRESS), "nodes: ['tcp://n2:2375']"))
        .failed("unfinished", "The relay stays, since n3");
    assertThat(truth.answers(1, "tcp/8080")).isTrue();

    swarm.node(3).start();
    swarm.settle();
    engine.run(1, INGRESS, moveIngress("detour")).changed();
    assertIntact();
  }

  @Test
  void aNodeThatCannotSteerRefusesTheRunWithNoServiceTouched() {
    deploy();
    swarm.node(2).failSteering("it has no program iptables");
    engine
        .run(1, INGRESS, moveIngress("detour"))
        .failed("detour_unusable", "on n2: it has no program iptables", "no service was touched");
    engine
        .run(2, "swarm_gwbridge", moveBridge(true))
        .failed("detour_unusable", "no service was touched");
    assertThat(engine.writes()).noneMatch(write -> write.matches("POST /(services|nodes)/.*"));
    assertIntact();
  }

  @Test
  void aRelayThatCannotStartDoesToo() {
    deploy();
    swarm.workload("swarmwright-relay").fail("no such file");
    engine.run(1, INGRESS, moveIngress("detour")).failed("detour_unusable", "no such file");
    assertThat(swarm.workload("site").starts()).hasSize(2);
    assertIntact();
  }

  @Test
  void aFailureAfterTheDeleteIsUndoneBehindTheDetour() {
    deploy();
    swarm.neverAllocate(NEW_INGRESS);
    watched().run(1, INGRESS, moveIngress("detour")).failed("rolled_back");
    assertThat(unserved).isEmpty();
    assertIntact();
  }

  @Test
  void needsEveryNode() {
    deploy();
    assertRefused(
        1,
        INGRESS,
        args(subnetKey(NEW_INGRESS), "strategy: 'detour'"),
        "hosts_missing",
        "n2 and n3");
  }

  @Test
  void servicesShareNoTemporaryOverlayAndEachIsAsProtectedAsTheMesh() {
    deploy();
    List<JsonNode> transits = new ArrayList<>();
    engine.before(
        "DELETE /networks/net1",
        1,
        () ->
            List.of("0-swarmwright-1", "0-swarmwright-2")
                .forEach(name -> transits.add(truth.overlay(name))));
    engine
        .run(
            1,
            INGRESS,
            args(
                "encrypted: true",
                "mtu: 1400",
                "strategy: 'detour'",
                "reserved_subnets: ['198.19.0.0/16']",
                "nodes: " + swarm.hosts()))
        .changed();
    assertThat(transits)
        .extracting(FakeTruth::subnet)
        .containsExactly("100.127.0.0/27", "100.127.0.32/27");
    assertThat(transits)
        .allSatisfy(
            network ->
                assertThat(network.path("Options").toString()).contains("encrypted", "1400"));
    assertIntact();
  }

  @Test
  void peersServeANodeWhileItsBridgeIsRebuilt() {
    deploy();
    watched().run(2, "swarm_gwbridge", moveBridge(true)).changed();
    assertThat(unserved).isEmpty();
    assertIntact();

    watched().run(3, "swarm_gwbridge", moveBridge(false)).changed();
    assertThat(unserved).containsExactly("n3 tcp/8080", "n3 tcp/8081");
  }

  @Test
  void theRoleKeepsEveryPortThroughIngressAndAllBridges() {
    deploy();
    watched()
        .run(
            1,
            FakeEngine.ROLE,
            args(
                "ingress: " + args(subnetKey(NEW_INGRESS), "strategy: 'detour'"),
                "gwbridge: " + args(subnetKey(NEW_BRIDGE), "keep_ports: true")))
        .changed();
    assertThat(unserved).isEmpty();
    assertThat(FakeTruth.subnet(truth.gwbridge(1))).isEqualTo(NEW_BRIDGE);
    assertIntact();
  }

  @Test
  void callersLeaveTheTemporaryOverlayBeforeThoseThatTheyCall() {
    cli.overlay("back", "10.60.0.0/24");
    cli.service(
        "api", 2, on("back"), "TaskTemplate: {ContainerSpec: {Env: ['STORE=http://db:80/']}}");
    cli.service("db", 2, on("back"));
    cli.service("web", 2, on("back"), port(8080));
    remember();
    Answer answer =
        engine
            .run(
                1,
                "docker_network",
                args("name: 'back'", poolKey("10.61.0.0/24"), "strategy: 'detour'"))
            .changed();
    assertThat(
            answer
                .json()
                .path("plan")
                .valueStream()
                .filter(step -> step.path("kind").asText().equals("leave_transits")))
        .extracting(step -> step.at("/interrupts/0").asText())
        .containsExactly("web", "api", "db");
    assertIntact();
  }
}
