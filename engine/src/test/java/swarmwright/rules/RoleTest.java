package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.constraint;
import static swarmwright.fake.FakeEngine.ROLE;
import static swarmwright.fake.FakeTruth.subnet;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import swarmwright.fake.FakeEngine;
import swarmwright.lab.Answer;

/**
 * One plan for the ingress network and every bridge, carried out by hosts that reach only their own
 * daemons.
 */
class RoleTest extends InAPlay {
  private static final String BRIDGES =
      "gwbridge: {subnet: '" + NEW_BRIDGE + "', restart_containers: true}";

  private static List<String> steps(Answer answer, String kind) {
    return answer
        .json()
        .path("plan")
        .valueStream()
        .filter(step -> step.path("kind").asText().equals(kind))
        .map(step -> step.path("step").asText())
        .toList();
  }

  @Test
  void ingressGoesFirstThenWorkersThenManagersAndTheLeaderLast() {
    deploy(5, 3);
    Answer answer = play(INGRESS, BRIDGES).changed();
    assertThat(steps(answer, "restart_daemon"))
        .extracting(step -> step.substring(step.length() - 2))
        .containsExactly("n4", "n5", "n2", "n3", "n1");
    assertThat(answer.json().path("plan").findValuesAsText("kind"))
        .containsSubsequence("verify_network", "drain_node")
        .filteredOn("create_network"::equals)
        .hasSize(1);
    assertThat(answer.json().path("nodes").findValuesAsText("verified"))
        .hasSize(5)
        .containsOnly("direct");
    assertThat(subnet(truth.gwbridge(1))).isEqualTo(NEW_BRIDGE);
    assertThat(truth.everLostQuorum()).isFalse();
    assertIntact();
    play(INGRESS, BRIDGES).unchanged();
  }

  @Test
  void aSoleManagerGetsTasksAgainOnlyOnceItIsBackInGossip() {
    deploy(2, 1);
    List<Duration> times = new ArrayList<>();
    engine.when(
        () -> swarm.node(1).restarts() > 0,
        () -> {
          swarm.node(1).leaveGossip(Duration.ofSeconds(50));
          times.add(swarm.time.uptime());
        });
    engine.when(
        () -> !times.isEmpty() && truth.availability(1).equals("active"),
        () -> times.add(swarm.time.uptime()));
    play(BRIDGES, "only: 1").changed();
    assertThat(times.get(1).minus(times.get(0)).toSeconds()).isBetween(50L, 70L);
  }

  @Test
  void aSoleManagerGetsNoTasksUntilPacketsCrossTheIngressNetwork() {
    deploy(3, 1);
    List<Duration> times = new ArrayList<>();
    engine.when(() -> swarm.node(1).restarts() > 0, () -> times.add(swarm.time.uptime()));
    swarm.wire.block(
        hop -> !times.isEmpty() && !swarm.time.hasPassed(Duration.ofSeconds(30), times.get(0)));
    engine.when(
        () -> !times.isEmpty() && truth.availability(1).equals("active"),
        () -> times.add(swarm.time.uptime()));
    play(BRIDGES, "only: 1").changed();
    assertThat(times.get(1).minus(times.get(0)).toSeconds()).isBetween(30L, 40L);
  }

  @Test
  void aDrainThatFailsIsPutBackAndLeavesNothingToResume() {
    deploy(3, 1);
    cli.container(2, "tool", "bridge");
    cli.service("stuck", 1, constraint("node.role==worker"));
    int node = truth.runningOn("stuck").get(0);
    remember();
    swarm
        .workload("stuck")
        .failWhile(() -> truth.availability(node).equals("drain"), "cannot start");
    play(BRIDGES, "only: " + node).failed("rolled_back", "stuck", "n" + node, "back in service");
    assertIntact();

    play().unchanged();
    assertThat(subnet(truth.gwbridge(node))).isEqualTo(OLD_BRIDGE);
    assertIntact();
  }

  @Test
  void overlapIsJudgedInTheStateThatTheWholeRunIntends() {
    deploy(3, 1);
    assertRefused(
        1,
        ROLE,
        args(INGRESS, "gwbridge: {subnet: '10.40.1.0/24'}"),
        "subnet_overlap",
        "ingress",
        "docker_gwbridge");
  }

  @Test
  void ingressMovesIntoTheSubnetThatTheBridgesLeave() {
    deploy(3, 1);
    Answer answer = play("ingress: {subnet: '172.18.0.0/22', strategy: 'stop'}", BRIDGES).changed();
    assertThat(answer.json().path("plan").findValuesAsText("kind"))
        .containsSubsequence(
            "restart_daemon", "restart_daemon", "restart_daemon", "create_network");
    assertThat(ingressSubnet()).isEqualTo("172.18.0.0/22");
    assertIntact();
  }

  @Test
  void idleBridgesAreMadeBeforeANewIngressNetworkAttachesToThem() {
    cli.send(1, "DELETE /networks/ingress", "{}");
    swarm.settle();
    assertThat(steps(play(INGRESS, BRIDGES).changed(), "restart_daemon")).isEmpty();
    assertThat(subnet(truth.gwbridge(2))).isEqualTo(NEW_BRIDGE);
    truth.assertHealthy();
  }

  @Test
  void anIdleBridgeThatHasComeIntoUseIsNotSwappedUnderItsNode() {
    cli.send(1, "DELETE /networks/ingress", "{}");
    swarm.settle();
    engine.after(
        "n2 POST /networks/create",
        1,
        () -> new FakeEngine(swarm).ingress(1, "{}", false).changed());
    play(BRIDGES).failed("rolled_back", "n3", "come into use");
    assertThat(subnet(truth.gwbridge(3))).isEqualTo(OLD_BRIDGE);
    truth.assertHealthy();
  }

  @Test
  void aPlayThatLacksMembersIsRefusedUnlessTheWorkConcernsOnlyItsHosts() {
    deploy(3, 1);
    assertRefused(1, ROLE, args(INGRESS, BRIDGES, "hosts: [1]"), "hosts_missing", "n2", "n3");
    play(BRIDGES, "hosts: [1]").changed();
    assertThat(subnet(truth.gwbridge(1))).isEqualTo(NEW_BRIDGE);
    assertThat(subnet(truth.gwbridge(2))).isEqualTo(OLD_BRIDGE);
    assertRefused(1, ROLE, args(BRIDGES, "hosts: [2]"), "not_a_manager");
  }

  @Test
  void aBrokenNodeIsRepairedBeforeTheIngressNetworkIsReplaced() {
    deploy(3, 1);
    cli.breakBridge(3);
    assertThat(play(INGRESS).changed().json().path("plan").findValuesAsText("kind"))
        .containsSubsequence("restart_daemon", "remove_network");
    assertThat(ingressSubnet()).isEqualTo(NEW_INGRESS);
    assertIntact();
  }

  @Test
  void everyNodeRejoinsTheLeadingManagerTooAndNoTokenIsShown() {
    deploy(4, 3);
    Answer answer = play("gwbridge: {subnet: '" + NEW_BRIDGE + "', strategy: 'rejoin'}").changed();
    assertThat(steps(answer, "join_swarm")).hasSize(4);
    assertThat(answer.progress()).doesNotContain(swarm.joinToken("worker"), "not to be shown");
    assertThat(truth.everLostQuorum()).isFalse();
    assertIntact();
  }

  @Test
  void aHostThatIsLostBeforeTheDeleteHasTheServicesPutBack() {
    deploy(3, 1);
    engine.after("POST /services/", 1, () -> engine.cutOff(3));
    play(INGRESS).failed("rolled_back", "n3", "No route to host");
    assertThat(ingressSubnet()).isEqualTo(OLD_INGRESS);
    assertIntact();
  }

  @Test
  void aHostThatIsLostOnceTheServicesAreBackDoesNotStopThemAgain() {
    deploy(3, 1);
    engine.after("POST /networks/create", 1, () -> engine.cutOff(3));
    play(INGRESS).failed("incomplete", "n3 was not verified");
    assertThat(ingressSubnet()).isEqualTo(NEW_INGRESS);
    assertIntact();
  }

  @Test
  void anotherManagerBringsTheServicesBackWhenTheLeadingOneIsLost() {
    deploy(3, 3);
    engine.after("POST /services/", 1, () -> engine.cutOff(1));
    play(INGRESS).failed("rolled_back", "n1");
    assertThat(ingressSubnet()).isEqualTo(OLD_INGRESS);
    assertIntact();
  }

  @Test
  void aHostThatCannotBeSurveyedStopsNewWorkButNotUnfinishedWork() {
    deploy(3, 1);
    engine
        .killWhen(() -> truth.overlay("ingress").isMissingNode())
        .runUntilKilled(1, ROLE, args(INGRESS));
    engine.cutOff(3);
    play(INGRESS, BRIDGES).failed("incomplete", "n3");
    assertThat(ingressSubnet()).isEqualTo(NEW_INGRESS);
    assertIntact();
    play(BRIDGES).refused("hosts_missing", "n3");
  }

  @Test
  void aPlanIsRefusedIfItsNetworkWasReplacedBeforeItsTurn() {
    deploy(3, 1);
    engine.before(
        "POST /configs/create",
        1,
        () -> new FakeEngine(swarm).ingress(1, "{mtu: 1400, strategy: 'stop'}", false).changed());
    play(INGRESS).refused("stale_plan", "network ingress");
    assertThat(ingressSubnet()).isEqualTo(OLD_INGRESS);
    assertIntact();
  }

  @Test
  void aLaterNodeIsJudgedAgainWhenItsTurnComes() {
    deploy(3, 1);
    engine.after(
        "n2 POST /networks/create",
        1,
        () -> cli.service("late", 1, constraint("node.hostname==n3")));
    assertThat(play(BRIDGES).failed("nowhere_to_run", "late", "docker_gwbridge on n2").msg())
        .doesNotContain("Nothing was changed");
    assertThat(subnet(truth.gwbridge(3))).isEqualTo(OLD_BRIDGE);
    truth.assertHealthy();
  }

  @Test
  void aManagerOutsideThePlayLeadsTheRebuildOfOneWorkerAndIsLeftAlone() {
    deploy(3, 1);
    play(BRIDGES, "hosts: [2]", "stand_in: 1").changed();
    assertThat(subnet(truth.gwbridge(2))).isEqualTo(NEW_BRIDGE);
    assertThat(subnet(truth.gwbridge(1))).isEqualTo(OLD_BRIDGE);
    assertIntact();
    assertRefused(1, ROLE, args(INGRESS, "hosts: [2, 3]", "stand_in: 1"), "hosts_missing", "n1");
  }

  @Test
  void thePlanIsTwoTablesAndTheSummarySaysWhatMovedWasInterruptedAndWasVerified() {
    deploy(3, 1);
    JsonNode result = play(INGRESS, BRIDGES).changed().json();
    assertThat(result.path("overview").valueStream().map(JsonNode::asText))
        .startsWith(
            "NETWORK          WHERE       BEFORE         AFTER",
            "ingress          swarm       10.0.0.0/24    10.40.0.0/22",
            "docker_gwbridge  n1, n2, n3  172.18.0.0/16  10.45.0.0/24",
            "SERVICE  RESTARTS  DRAINS  INTERRUPTION");
    assertThat(result.path("summary").valueStream().map(JsonNode::asText))
        .contains(
            "Changed      ingress (10.40.0.0/22)",
            "Changed      docker_gwbridge (10.45.0.0/24) on nodes n1, n2 and n3",
            "Verified     the networks of nodes n1, n2 and n3");
    assertThat(result.path("interruptions").findValuesAsText("what"))
        .containsExactly("service web stopped", "n2 drained", "n3 drained", "n1 drained");
  }

  @Test
  void anInterruptionIsTimedFromTheFirstStopToTheLastStart() {
    deploy(3, 1);
    engine.after("POST /networks/create", 1, () -> swarm.pass(Duration.ofSeconds(9)));
    assertThat(play(INGRESS).changed().json().at("/interruptions/0/seconds").asInt())
        .isBetween(9, 14);
  }

  @Test
  void aNodeThatAKillLeftDrainedCountsAsRoomForTheNodesAfterIt() {
    deploy(2, 1);
    engine
        .killWhen(() -> truth.availability(2).equals("drain"))
        .runUntilKilled(1, ROLE, args(BRIDGES));
    swarm.settle();
    play(BRIDGES).changed();
    assertThat(subnet(truth.gwbridge(1))).isEqualTo(NEW_BRIDGE);
    assertIntact();
  }

  @Test
  void aManagerThatTakesOverTrustsTheJournalAndNotTheDetachedServices() {
    deploy(3, 3);
    engine.after("POST /services/", 2, () -> engine.loseInMidTurn(1));
    play(INGRESS).failed("rolled_back", "n1");
    assertIntact();
  }
}
