package swarmwright.nodes;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.lab.Lab.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import swarmwright.lab.Answer;
import swarmwright.lab.Exec;
import swarmwright.lab.Lab;

/**
 * One swarm's life, from init to its last manager's leaving. Each test starts where the last ended.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MembershipIT {
  @RegisterExtension static final Lab lab = new Lab(3, 0);

  private static final String BLOCK = " OUTPUT -p tcp --dport 2377 -j DROP";

  @Test
  @Order(1)
  void makesASwarmWithTheGivenPoolOnce() {
    member(
            1,
            "state: 'initialized', advertise_addr: 'eth9', default_addr_pool: '10.20.0.1/16,"
                + " 10.30.0.0/26'")
        .refused("invalid_subnet", "Did you mean 10.20.0.0/16", "cannot hold one /24", "eth9");
    String wish =
        "state: 'initialized', advertise_addr: 'eth0', data_path_addr: '198.18.0.1',"
            + " default_addr_pool: ' 10.20.0.0/16 ', subnet_size: '25'";
    lab.check(1, "swarm_member", "{" + wish + "}").changed();
    assertThat(state(1)).isEqualTo("inactive");

    assertThat(member(1, wish).changed().json().path("node_id").asText()).isEqualTo(lab.nodeId(1));
    assertThat(lab.get(1, "/networks/ingress").at("/IPAM/Config/0/Subnet").asText())
        .isEqualTo("10.20.0.0/25");
    member(1, wish).unchanged();
    member(1, "state: 'initialized', subnet_size: 24").refused("setting_fixed", "subnet_size 25");
  }

  @Test
  @Order(2)
  void refusesASecondManagerThatAdvertisesTheFirstOnesAddress() {
    member(2, join("manager") + ", advertise_addr: '198.18.0.1'")
        .refused("address_taken", "198.18.0.1");
    member(2, viaManager() + ", role: 'manager', advertise_addr: '198.18.0.1:2377'")
        .refused("address_taken", "manager n1");
    assertThat(state(2)).isEqualTo("inactive");
  }

  @Test
  @Order(3)
  void neverTakesAPendingJoinForSuccess() {
    lab.exec(2, "iptables -I" + BLOCK);
    lab.exec(3, "iptables -I" + BLOCK);
    Exec.Started byHand =
        Exec.start(
            lab.command("docker", "2", "swarm", "join", "--token", wrongToken(), "198.18.0.1:2377"),
            Map.of(),
            "");
    // From another machine the engine cannot probe the port, so Docker's own attempt times out.
    Exec.Started fromAfar =
        lab.start(
            1,
            "swarm_member",
            "{docker_host: '" + lab.host(3) + "', " + join("worker") + "}",
            false);
    eventually(() -> assertThat(state(2)).isEqualTo("pending"));

    member(2, join("worker")).refused("join_failed", "198.18.0.1:2377", "still pending");
    Answer.of(fromAfar.await()).failed("join_failed", "198.18.0.1:2377", "no join is left pending");
    assertThat(state(3)).isEqualTo("inactive");
    assertThat(byHand.await().err()).contains("continue in the background");
    lab.exec(2, "iptables -D" + BLOCK);
    lab.exec(3, "iptables -D" + BLOCK);
  }

  @Test
  @Order(4)
  void clearsTheErrorOfAFailedJoinAndTriesEveryAddress() {
    eventually(() -> assertThat(state(2)).isEqualTo("error"));
    Answer answer =
        member(2, "remote_addrs: '198.18.0.3, 198.18.0.1', join_token: '" + token("worker") + "'")
            .changed();

    assertThat(answer.warnings()).contains("198.18.0.3:2377");
    assertThat(answer.toString()).doesNotContain("SWMTKN");
    assertThat(record(2).at("/Status/State").asText()).isEqualTo("ready");
    assertThat(lab.get(2, "/networks/docker_gwbridge").path("Containers").has("ingress-sbox"))
        .isTrue();
    member(2, join("worker")).unchanged();
  }

  @Test
  @Order(5)
  void doesNotTakeAnActiveDaemonThatIsCutOffForAMember() {
    lab.exec(2, "iptables -I OUTPUT -p tcp --syn --dport 2377 -j REJECT");
    member(2, join("worker") + ", wait_timeout: 1").refused("not_verified", "198.18.0.1:2377");
    lab.exec(2, "iptables -D OUTPUT -p tcp --syn --dport 2377 -j REJECT");
  }

  @Test
  @Order(6)
  void reportsABadTokenWithoutShowingIt() {
    Answer answer =
        member(3, "remote_addrs: '198.18.0.1', join_token: '" + wrongToken() + "'")
            .refused("join_failed", "token");
    assertThat(answer.toString()).doesNotContain("SWMTKN");
    member(3, viaManager() + ", join_token: '" + wrongToken() + "'").refused("invalid_token");
    assertThat(state(3)).isEqualTo("inactive");
  }

  @Test
  @Order(7)
  void movesAMemberOfAnotherSwarmOnlyByForce() {
    lab.docker(3, "swarm init --advertise-addr eth0");
    member(3, join("manager")).refused("other_swarm", "198.18.0.3:2377");
    member(3, join("manager") + ", force: true").changed();
    assertThat(record(3).at("/ManagerStatus/Reachability").asText()).isEqualTo("reachable");
  }

  @Test
  @Order(8)
  void changesARoleOnlyWhenAskedByName() {
    member(2, viaManager() + ", " + join("manager")).refused("wrong_role", "already a worker");
    member(2, viaManager() + ", role: 'manager'").changed();
    assertThat(record(2).at("/ManagerStatus/Reachability").asText()).isEqualTo("reachable");
  }

  @Test
  @Order(9)
  void guardsQuorumAndUnlocksOnlyWithTheKey() {
    lab.docker(1, "swarm update --autolock");
    String key = lab.docker(1, "swarm unlock-key -q");
    eventually(
        () ->
            assertThat(lab.dir().resolve("n3/data/swarm/certificates/swarm-node.key"))
                .content()
                .contains("ENCRYPTED"));
    String id = lab.nodeId(3);
    lab.run("restart", "3");
    eventually(
        () ->
            assertThat(lab.get(1, "/nodes/" + id).at("/ManagerStatus/Reachability").asText())
                .isEqualTo("unreachable"));

    member(2, viaManager() + ", state: 'left'").refused("no_quorum", "n3");
    member(3, join("manager")).refused("swarm_locked", "unlock_key");
    assertThat(member(3, join("manager") + ", unlock_key: '" + key + "'").changed().toString())
        .doesNotContain(key);
    assertThat(record(3).at("/Status/State").asText()).isEqualTo("ready");
  }

  @Test
  @Order(10)
  void drainsDemotesAndRemovesAManagerThatLeaves() {
    lab.service("web", "--replicas 3");
    eventually(() -> assertThat(lab.docker(3, "ps -q")).isNotEmpty());
    String id = lab.nodeId(3);
    Answer plan = lab.check(3, "swarm_member", "{" + viaManager() + ", state: 'left'}").changed();
    assertThat(plan.json().at("/plan/0/interrupts").toString()).contains("web");

    assertThat(member(3, viaManager() + ", state: 'left'").changed().json().path("plan"))
        .isEqualTo(plan.json().path("plan"));
    assertThat(state(3)).isEqualTo("inactive");
    assertThat(lab.docker(1, "node ls -q")).doesNotContain(id).hasLineCount(2);
    eventually(() -> assertThat(lab.docker(1, "service ls")).contains("3/3"));
    member(3, viaManager() + ", state: 'left'").unchanged();
  }

  @Test
  @Order(11)
  void joinsAgainWhenItsRecordWasRemoved() {
    member(3, viaManager()).changed();
    String id = lab.nodeId(3);
    member(1, "state: 'left', node_id: 'n3'").refused("invalid_setting", id);
    member(1, "state: 'left', node_id: '" + id + "'").changed();
    assertThat(lab.docker(1, "node ls -q")).doesNotContain(id);

    member(3, viaManager()).changed();
    assertThat(record(3).path("ID").asText()).isNotEmpty().isNotEqualTo(id);
  }

  @Test
  @Order(12)
  void letsTheLeaderLeaveByItselfButTheLastManagerOnlyByForce() {
    String id = lab.nodeId(1);
    assertThat(member(1, "state: 'left'").changed().warnings()).contains("swarm_prune");
    eventually(
        () -> assertThat(lab.get(2, "/nodes/" + id).at("/Spec/Role").asText()).isEqualTo("worker"));

    member(2, "state: 'left'").refused("last_manager");
    member(2, "state: 'left', force: true").changed();
    assertThat(List.of(state(1), state(2))).containsOnly("inactive");
  }

  private static Answer member(int node, String args) {
    return lab.engine(node, "swarm_member", "{" + args + "}");
  }

  private static String join(String role) {
    return "remote_addrs: ['198.18.0.1:2377'], join_token: '" + token(role) + "'";
  }

  private static String viaManager() {
    return "manager_host: '" + lab.host(1) + "'";
  }

  private static String token(String role) {
    return lab.docker(1, "swarm join-token -q " + role);
  }

  private static String wrongToken() {
    return token("worker").replaceFirst("[^-]+$", "0".repeat(25));
  }

  private static String state(int node) {
    return lab.get(node, "/info").at("/Swarm/LocalNodeState").asText();
  }

  private static JsonNode record(int node) {
    return lab.get(1, "/nodes/" + lab.nodeId(node));
  }
}
