package swarmwright.audit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import swarmwright.lab.Answer;
import swarmwright.lab.Lab;
import swarmwright.lab.TestJson;
import swarmwright.lab.Truth;

/** Each fault is made with a real rule or link, and must give exactly its own finding. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("matrix")
class ProbeIT {
  @RegisterExtension static final Lab lab = new Lab(3, 1);

  private final LabProbe probe = new LabProbe(lab);

  @BeforeAll
  static void deploy() {
    lab.docker(1, "network create -d overlay app");
    lab.service("web", "--mode global --network app -p 8080:80");
    new Truth(lab).awaitRunning(3);
  }

  @AfterEach
  void heal() {
    for (int node = 1; node <= lab.size(); node++) {
      shell(node, "iptables -F INPUT; iptables -F OUTPUT");
    }
    lab.run("exec", "sw", "ip", "link", "set", "v3", "mtu", "1500");
  }

  private static String shell(int node, String script) {
    return lab.run("shell", "" + node, "sh", "-ec", script);
  }

  /** The only finding must have these keys. */
  private JsonNode assertOnly(Findings findings, String keys) {
    JsonNode all = findings.answer().json().path("findings");
    assertThat(all).hasSize(1);
    assertThat(all.get(0).properties()).containsAll(TestJson.parse(keys).properties());
    return all.get(0);
  }

  private static List<String> state() {
    List<String> state = new ArrayList<>();
    for (int node = 1; node <= lab.size(); node++) {
      state.add(
          shell(
              node,
              "docker ps -aq; docker images -aq; docker network ls -q; iptables -S; ip -br link;"
                  + " ls /run/docker/netns; ls -A /tmp /root"));
    }
    return state;
  }

  @Test
  @Order(1)
  void aHealthySwarmIsMeasuredAndLeftAsItWas() {
    List<String> before = state();
    Findings findings = probe.audit();
    assertThat(findings.codes()).isEmpty();
    JsonNode paths = findings.answer().json().path("paths");
    assertThat(paths.findValuesAsText("mtu")).hasSize(6).containsOnly("1500");
    assertThat(paths.findValuesAsText("loss_percent")).containsOnly("0");
    assertThat(paths.get(2).path("tested").toString())
        .contains("2377/tcp", "7946/tcp", "7946/udp", "4789/udp");
    assertThat(findings.answer().json().at("/probed_services/0"))
        .isEqualTo(
            TestJson.parse(
                "{service: 'web', target: 'the name web on app', answers_on: ['n1', 'n2', 'n3'],"
                    + " fails_on: []}"));
    assertThat(findings.answer().warnings().contains("published ports were not tested"))
        .isEqualTo(!Files.exists(Path.of("/proc/net/ip_vs")));
    assertThat(state()).isEqualTo(before);
  }

  @Test
  @Order(2)
  void twentyProbesOfAHealthySwarmFindNothing() {
    for (int i = 0; i < 20; i++) {
      Findings findings = probe.audit();
      assertThat(findings.codes()).as("probe " + i).isEmpty();
      assertThat(findings.answer().json().path("paths").findValuesAsText("mtu"))
          .hasSize(6)
          .containsOnly("1500");
    }
  }

  @Test
  @Order(2)
  void tasksThatAreNotYetHealthyAreNotTakenForASandboxThatDropsTcp() {
    lab.service("starting", "--replicas 6 -p 8081:80 --health-cmd false --health-start-period 1h");
    try {
      for (int node = 1; node <= lab.size(); node++) {
        int each = node;
        Lab.eventually(() -> assertThat(lab.docker(each, "ps")).contains("starting."));
      }
      assertThat(probe.audit().codes()).doesNotContain("path_blocked");
    } finally {
      lab.docker(1, "service rm starting");
    }
  }

  @Test
  @Order(3)
  void theDataPathDroppedOneWay() {
    shell(3, "iptables -A INPUT -s 198.18.0.2 -p udp --dport 4789 -j DROP");
    assertOnly(
        probe.audit(),
        "{code: 'path_blocked', from: ['n2'], to: ['n3'], both_ways: false, port: '4789/udp'}");
  }

  @Test
  @Order(4)
  void aSwitchPortThatDropsLargeFrames() {
    // A bridge lets four more bytes through, for a VLAN tag.
    lab.run("exec", "sw", "ip", "link", "set", "v3", "mtu", "1396");
    JsonNode finding =
        assertOnly(probe.audit(), "{code: 'path_mtu', from: ['n1', 'n2'], to: ['n3'], mtu: 1400}");
    assertThat(finding.path("remedy").asText()).contains("swarm_network_mtu: 1400");
  }

  @Test
  @Order(5)
  void gossipDatagramsDroppedAtOneNode() {
    shell(2, "iptables -A INPUT -p udp --dport 7946 -j DROP");
    assertOnly(
        probe.audit(),
        "{code: 'path_blocked', from: ['n1', 'n3'], to: ['n2'], both_ways: false, port:"
            + " '7946/udp'}");
  }

  @Test
  @Order(6)
  void tcpThatIsLostInsideTheTunnelPointsToChecksumOffload() {
    // Byte 59 of a VXLAN packet is the inner packet's protocol.
    shell(3, "iptables -A INPUT -p udp --dport 4789 -m u32 --u32 '56&0xFF=6' -j DROP");
    assertThat(
            assertOnly(probe.audit(), "{code: 'path_blocked', to: ['n3']}").path("remedy").asText())
        .contains("ethtool -K eth0");
  }

  @Test
  @Order(7)
  void aNameServerThatDoesNotAnswerInOneContainer() {
    String inside =
        "nsenter --net=$(docker inspect -f '{{.NetworkSettings.SandboxKey}}' $(docker ps -q)) ";
    shell(2, inside + "iptables -A OUTPUT -d 127.0.0.11 -j DROP");
    Findings findings = probe.audit();
    shell(2, inside + "iptables -F OUTPUT");
    assertThat(
            assertOnly(findings, "{code: 'service_unreachable', nodes: ['n2']}")
                .path("msg")
                .asText())
        .contains("the name web on app");
  }

  @Test
  @Order(8)
  void aNodeThatIsCutOffAndDownIsOneFinding() {
    shell(3, "iptables -A INPUT -i eth0 -j DROP; iptables -A OUTPUT -o eth0 -j DROP");
    Lab.eventually(
        () -> assertThat(lab.docker(1, "node ls --format {{.Status}}")).contains("Down"));
    JsonNode finding =
        assertOnly(probe.audit(), "{code: 'path_blocked', to: ['n3'], both_ways: true}");
    assertThat(finding.path("msg").asText()).startsWith("n3 is cut off");
  }

  @Test
  @Order(9)
  void aChangedDataPathPortThatIsBlockedAndTheMemberThatJoinsBehindIt() {
    for (int node = lab.size(); node >= 1; node--) {
      lab.docker(node, "swarm leave --force");
      shell(node, "iptables -A INPUT -p udp --dport 7789 -j DROP");
    }
    lab.docker(1, "swarm init --advertise-addr 198.18.0.1 --data-path-port 7789");
    String token = lab.docker(1, "swarm join-token -q worker");
    lab.docker(2, "swarm join --token " + token + " 198.18.0.1:2377");
    String join = "{remote_addrs: ['198.18.0.1'], wait_timeout: 5, join_token: '" + token + "'}";
    Answer.of(probe.start(3, "swarm_member", join).await())
        .failed("path_blocked", "n3 has joined", "198.18.0.1");
    JsonNode finding =
        assertOnly(
            probe.audit(), "{code: 'path_blocked', nodes: ['n1', 'n2', 'n3'], port: '7789/udp'}");
    assertThat(finding.path("remedy").asText()).contains("data-path port is 7789");
  }
}
