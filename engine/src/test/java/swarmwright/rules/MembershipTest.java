package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import swarmwright.fake.FakeSwarm;

/** The rules of swarm_member. */
class MembershipTest extends OnAFakeSwarm {
  private static final String MODULE = "swarm_member";
  private static final String LEFT = "state: 'left'";

  private String joinBy(String token, String... more) {
    return args(
        "remote_addrs: ['198.18.0.1'], join_token: '" + token + "'", String.join(", ", more));
  }

  @Test
  void makesASwarmWithTheGivenPoolOnce() {
    form(1, 0);
    String request = "{state: 'initialized', default_addr_pool: ['10.200.0.0/16']}";
    engine.run(1, MODULE, request).changed();
    assertThat(ingressSubnet()).isEqualTo("10.200.0.0/24");
    truth.assertHealthy();
    engine.run(1, MODULE, request).unchanged();
    assertRefused(1, MODULE, request.replace("200", "201"), "setting_fixed", "10.200.0.0/16");
  }

  @Test
  void triesEveryAddressAndWarnsOfThoseThatFailed() {
    swarm.addDaemon();
    String request =
        args(
            "remote_addrs: ['198.18.0.9', '198.18.0.1'], join_token: '"
                + swarm.joinToken("worker")
                + "'");
    assertThat(engine.run(4, MODULE, request).changed().warnings()).contains("198.18.0.9");
    assertThat(truth.members()).containsExactly("n1", "n2", "n3", "n4");
    truth.assertHealthy();
    engine.run(4, MODULE, request).unchanged();
  }

  @Test
  void reportsABadTokenWithoutShowingIt() {
    swarm.addDaemon();
    String wrong = "SWMTKN-1-other-confidential";
    assertRefused(4, MODULE, joinBy("nonsense"), "invalid_token");
    assertRefused(4, MODULE, joinBy(wrong, managerKey(1)), "invalid_token");
    assertThat(engine.run(4, MODULE, joinBy(wrong)).refused("join_failed", "198.18.0.1").toString())
        .doesNotContain("confidential");
    assertThat(swarm.node(4).nodeId()).isEmpty();
  }

  @Test
  void refusesAnAddressThatIsMalformedOrAManagers() {
    swarm.addDaemon();
    String token = swarm.joinToken("manager");
    assertRefused(4, MODULE, joinBy(token, "advertise_addr: '198.18.0.4/24'"), "invalid_address");
    assertRefused(
        4,
        MODULE,
        joinBy(token, managerKey(1), "advertise_addr: '198.18.0.1'"),
        "address_taken",
        "n1");
  }

  @Test
  void movesAMemberOfAnotherSwarmOnlyByForce() {
    swarm.addDaemon();
    cli.send(4, "POST /swarm/init", "{}");
    swarm.settle();
    assertRefused(4, MODULE, args(managerKey(1)), "other_swarm", "n4");
    engine.run(4, MODULE, args(managerKey(1), "force: true")).changed();
    assertThat(truth.members()).contains("n4");
    truth.assertMeshed(4);
  }

  @Test
  void changesARoleOnlyWhenAskedByName() {
    assertRefused(2, MODULE, joinBy(swarm.joinToken("manager"), managerKey(1)), "wrong_role", "n2");
    assertRefused(
        2, MODULE, joinBy(swarm.joinToken("manager"), "role: 'manager'"), "wrong_role", "n2");
    engine.run(2, MODULE, args(managerKey(1), "role: 'manager'")).changed();
    assertThat(swarm.node(2).isManager()).isTrue();
  }

  @Test
  void aManagerHostMustBeAManager() {
    assertRefused(2, MODULE, args(managerKey(3)), "not_a_manager", "n3");
  }

  @Test
  void refusesToLoseQuorumByALeaveOrADemotion() {
    form(3, 3);
    takeDown(3);
    assertRefused(2, MODULE, args(LEFT, managerKey(1)), "no_quorum", "n3");
    assertRefused(2, MODULE, args("role: 'worker'", managerKey(1)), "no_quorum", "n3");
  }

  @Test
  void aManagerDemotesItselfWithNoTokenAndNoOtherManagersAddress() {
    form(3, 3);
    engine.run(2, MODULE, "{role: 'worker'}").changed();
    assertThat(swarm.node(2).isManager()).isFalse();
    truth.assertHealthy();
    engine.run(2, MODULE, "{role: 'worker'}").unchanged();
    assertRefused(2, MODULE, "{role: 'manager'}", "wrong_role", "manager_host");
  }

  @Test
  void judgesQuorumAgainAfterTheDrain() {
    form(3, 3);
    cli.service("web", 3);
    engine.when(() -> truth.availability(2).equals("drain"), swarm.node(3)::stop);
    engine.run(2, MODULE, args(LEFT, managerKey(1))).failed("rolled_back", "n3");
    assertThat(swarm.node(2).isManager()).isTrue();
    assertThat(truth.availability(2)).isEqualTo("active");
    truth.assertHealthy();
  }

  @Test
  void theLastManagerLeavesOnlyByForce() {
    assertRefused(1, MODULE, args(LEFT), "last_manager", "n1");
    engine.run(1, MODULE, args(LEFT, "force: true")).changed();
    assertThat(swarm.node(1).nodeId()).isEmpty();
  }

  @Test
  void theLeaderCanLeaveByItself() {
    form(3, 3);
    engine.run(1, MODULE, args(LEFT)).changed();
    assertThat(swarm.node(1).nodeId()).isEmpty();
    truth.assertHealthy();
  }

  @Test
  void unlocksOnlyWithTheKey() {
    form(3, 3);
    swarm.autolock();
    swarm.node(2).restart();
    assertRefused(2, MODULE, args(managerKey(1)), "swarm_locked", "n2");
    engine
        .run(2, MODULE, args(managerKey(1), "unlock_key: 'SWMKEY-1-other'"))
        .refused("swarm_locked", "n2");
    engine
        .run(2, MODULE, args(managerKey(1), "unlock_key: '" + FakeSwarm.UNLOCK_KEY + "'"))
        .changed();
    assertThat(swarm.node(2).isManager()).isTrue();
  }

  @Test
  void twoTasksTakeANodeOutWhereItCannotReachAManager() {
    cli.service("web", 3);
    engine.run(1, MODULE, args(LEFT, "node_id: 'node3'")).changed();
    assertThat(truth.members()).containsExactly("n1", "n2");
    engine.run(3, MODULE, args(LEFT)).changed();
    engine.run(3, MODULE, args(LEFT)).unchanged();
    swarm.settle();
    assertThat(truth.runningOn("web")).hasSize(3).doesNotContain(3);
  }

  @Test
  void joinsAgainWhenItsRecordWasRemoved() {
    cli.send(1, "DELETE /nodes/node3?force=true", "{}");
    engine.run(3, MODULE, args(managerKey(1))).changed();
    assertThat(truth.members()).containsExactly("n1", "n2", "n3");
    truth.assertHealthy();
  }

  @Test
  void aMemberThatMissedTheMeshIsBroughtIntoIt() {
    cli.send(1, "DELETE /networks/ingress", "{}");
    cli.overlay("ingress", NEW_INGRESS, "Ingress: true");
    JsonNode spec = truth.nodeSpec(2);
    engine.run(2, MODULE, args(managerKey(1))).changed();
    truth.assertMeshed(2);
    assertThat(truth.nodeSpec(2)).isEqualTo(spec);
  }

  @Test
  void aJoinThatDoesNotReachTheMeshIsAFailure() {
    swarm.addDaemon().wedge();
    engine
        .run(4, MODULE, joinBy(swarm.joinToken("worker"), "wait_timeout: 10"))
        .failed("not_verified", "n4");
  }

  @Test
  void aManagerChangesAnotherNodesRoleUnlessQuorumIsAtStake() {
    assertRefused(2, MODULE, "{node_id: 'node3', role: 'manager'}", "not_a_manager");
    assertRefused(1, MODULE, "{node_id: 'n3', role: 'manager'}", "foreign_node");
    assertRefused(1, MODULE, "{node_id: 'node1', role: 'worker'}", "last_manager");
    for (int node : new int[] {2, 3}) {
      engine.run(1, MODULE, "{node_id: 'node" + node + "', role: 'manager'}").changed();
      assertThat(swarm.node(node).isManager()).isTrue();
    }
    engine.run(1, MODULE, "{node_id: 'node3', role: 'manager'}").unchanged();

    takeDown(3);
    assertRefused(1, MODULE, "{node_id: 'node2', role: 'worker'}", "no_quorum", "n3");
    engine.run(1, MODULE, "{node_id: 'node3', role: 'worker'}").changed();
    assertRefused(1, MODULE, "{node_id: 'node3', role: 'manager'}", "node_not_ready");
    assertThat(truth.everLostQuorum()).isFalse();
  }
}
