package swarmwright.gwbridge;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import swarmwright.lab.Answer;
import swarmwright.lab.Lab;
import swarmwright.lab.Truth;
import swarmwright.lab.Wiretap;
import swarmwright.lab.Wiretap.Moment;

/** Leaving and joining again, on two managers and a worker. */
@Tag("matrix")
class RejoinIT {
  @RegisterExtension static final Lab lab = new Lab(3, 2);

  private final Truth truth = new Truth(lab);

  private void assertRejoined(int node, String oldId, JsonNode spec, String subnet) {
    assertThat(lab.nodeId(node)).isNotEqualTo(oldId);
    assertThat(lab.get(1, "/nodes/" + lab.nodeId(node)).path("Spec")).isEqualTo(spec);
    assertThat(lab.get(1, "/nodes").findValuesAsText("State"))
        .containsExactly("ready", "ready", "ready");
    assertThat(lab.get(1, "/configs")).isEmpty();
    assertThat(Truth.subnet(truth.gwbridge(node))).isEqualTo(subnet);
    truth.assertMeshed(node);
  }

  @Test
  void refusesToRestartAManagerWhenQuorumWouldBeLost() {
    lab.engine(2, "swarm_gwbridge", GwbridgeIT.request(lab, 2, 1, "force: true"))
        .refused("quorum_at_risk", "2 of 2 managers");
  }

  @Test
  void aManagerComesBackWithItsRoleLabelsAndAvailability() {
    lab.docker(1, "node update --label-add zone=b --availability pause n2");
    String id = lab.nodeId(2);
    JsonNode spec = lab.get(1, "/nodes/" + id).path("Spec");

    Answer answer =
        lab.engine(
                2,
                "swarm_gwbridge",
                GwbridgeIT.request(lab, 2, 1, "subnet: '10.41.0.0/24', strategy: 'rejoin'"))
            .changed();

    assertRejoined(2, id, spec, "10.41.0.0/24");
    assertThat(lab.get(1, "/nodes/" + lab.nodeId(2)).at("/ManagerStatus/Reachability").asText())
        .isEqualTo("reachable");
    assertThat(answer.toString()).doesNotContain("SWMTKN");
  }

  @Test
  void aBridgeMadeBeforeAJoinIsUsedAndARejoinKilledOutsideTheSwarmIsFinished() throws IOException {
    String first = lab.nodeId(3);
    lab.docker(3, "swarm leave");
    lab.docker(1, "node rm -f " + first);
    Lab.eventually(() -> assertThat(truth.gwbridge(3).path("Containers")).isEmpty());
    lab.engine(
            3,
            "swarm_gwbridge",
            "{subnet: '10.42.0.0/24', state_dir: '" + lab.dir().resolve("journals") + "'}")
        .changed();
    lab.exec(3, "ip addr add 198.18.0.33/24 dev eth0");
    lab.docker(
        3,
        "swarm join --advertise-addr 198.18.0.3 --data-path-addr 198.18.0.33 --token "
            + lab.docker(1, "swarm join-token -q worker")
            + " 198.18.0.1:2377");
    Lab.eventually(() -> truth.assertMeshed(3));
    assertThat(Truth.subnet(truth.gwbridge(3))).isEqualTo("10.42.0.0/24");

    lab.docker(1, "network create -d overlay --attachable inner");
    lab.docker(3, "run -d --stop-timeout 0 --name tool --network inner IMAGE sleep 1000");
    String id = lab.nodeId(3);
    lab.docker(1, "node update --label-add zone=c " + id);
    JsonNode spec = lab.get(1, "/nodes/" + id).path("Spec");
    try (Wiretap tap = new Wiretap(lab, 3)) {
      String request =
          GwbridgeIT.request(
              lab,
              3,
              1,
              "subnet: '10.43.0.0/24', strategy: 'rejoin', restart_containers: true, docker_host: '"
                  + tap.host()
                  + "'");
      tap.kill(lab, 3, "swarm_gwbridge", request, Moment.AFTER, "POST /swarm/leave", 1);
      lab.engine(3, "swarm_gwbridge", request).changed();
    }

    assertRejoined(3, id, spec, "10.43.0.0/24");
    assertThat(lab.docker(3, "ps --filter network=inner --format {{.Names}}")).isEqualTo("tool");
    assertThat(lab.dir().resolve("n3/data/swarm/docker-state.json"))
        .content()
        .contains("\"DataPathAddr\":\"198.18.0.33\"");
  }
}
