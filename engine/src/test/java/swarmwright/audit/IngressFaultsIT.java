package swarmwright.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.lab.Lab.eventually;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import swarmwright.lab.Answer;
import swarmwright.lab.Exec;
import swarmwright.lab.Lab;
import swarmwright.lab.TestJson;
import swarmwright.lab.Truth;
import swarmwright.lab.Wiretap;

/**
 * Faults of the routing mesh: each is made for real, found, and cured with the remedy that is
 * named.
 */
@Tag("matrix")
class IngressFaultsIT {
  @RegisterExtension static final Lab lab = new Lab(2, 1);

  private final Truth truth = new Truth(lab);

  @Test
  void saysThatIngressIsFullWithNoMoreRequestsThanForOneService() {
    ingress("subnet: '10.0.0.0/24'");
    publish(0, 1);
    long few = requests();
    publish(1, 110);
    eventually(() -> Findings.now(lab).only("subnet_nearly_full", "225 of 256"));
    assertThat(requests()).isEqualTo(few);

    publish(110, 130);
    eventually(
        () ->
            Findings.now(lab)
                .has("subnet_full", "ingress", "256 of 256", "/23", "swarm_ingress")
                .has("tasks_without_address", "stuck in New", "on ingress"));
    ingress("subnet: '10.0.4.0/22', strategy: 'stop'").changed();
    Findings.assertNone(lab);
    lab.docker(1, "service rm " + lab.docker(1, "service ls -q").replace('\n', ' '));
  }

  @Test
  void findsNodesThatNeverJoinedAHandMadeIngress() {
    replaceByHand();
    Findings.now(lab).only("node_without_mesh", "n2", "swarm_ingress");
    lab.engine(2, "swarm_member", "{manager_host: '" + lab.host(1) + "'}").changed();
    assertThat(Findings.now(lab).answer().json().findValuesAsText("msg"))
        .noneMatch(message -> message.contains("n2"));
    ingress("debug: false");
    Findings.assertNone(lab);

    replaceByHand();
    ingress("debug: false").changed();
    Findings.assertNone(lab);
  }

  @Test
  void findsAnMtuAboveTheLinksUntilItIsLowered() {
    lab.exec(1, "ip link set eth0 mtu 1400");
    Findings.now(lab)
        .only(
            "mtu_above_link",
            "ingress has MTU 1500",
            "eth0 on n1 (1400)",
            "MTU 1400 with swarm_ingress")
        .has("mtu_above_link", "docker_gwbridge on n1");
    ingress("mtu: 1400").changed();
    Findings.now(lab).only("mtu_above_link", "docker_gwbridge on n1", "swarm_gwbridge");
    gwbridge(1, "mtu: 1400");
    // Molecule's scenario mtu follows this last remedy.
    assertThat(Findings.now(lab).only("mtu_above_link", "Network bridge on n1", "renumber").codes())
        .hasSize(1);
    lab.exec(1, "ip link set eth0 mtu 1500");
  }

  @Test
  void findsABridgeThatHasLostTheSandbox() {
    lab.docker(2, "network disconnect -f docker_gwbridge gateway_ingress-sbox");
    Findings.now(lab).only("broken_gwbridge", "n2", "lost the ingress sandbox", "swarm_gwbridge");
    new Findings(lab.engine(2, "swarm_network_info", "{settle_time: 0}"))
        .only("broken_gwbridge", "n2");
    gwbridge(2, "debug: false");
    Findings.assertNone(lab);
  }

  @Test
  void findsABridgeThatIsMissing() {
    lab.docker(2, "network disconnect -f docker_gwbridge gateway_ingress-sbox");
    lab.docker(2, "network rm docker_gwbridge");
    Findings.now(lab).only("broken_gwbridge", "n2 has no docker_gwbridge");
    gwbridge(2, "debug: false");
    Findings.assertNone(lab);
  }

  @Test
  void findsABridgeWhoseInterfaceIsGoneWhichAlsoStopsAReplacement() {
    lab.exec(1, "ip link delete docker_gwbridge");
    Findings.now(lab).only("broken_gwbridge", "n1 has lost the interface", "swarm_gwbridge");
    lab.engine(1, "swarm_ingress", "{force: true}").refused("broken_gwbridge", "n1", "interface");
    gwbridge(1, "debug: false");
    assertThat(lab.exec(1, "ip -brief address show docker_gwbridge"))
        .contains("UP", truth.gwbridge(1).at("/IPAM/Config/0/Gateway").asText());
    Findings.assertNone(lab);
  }

  @Test
  void findsAGhostIngress() {
    truth.haunt(2);
    Findings.now(lab).has("ghost_network", "n2 still holds ingress network", "swarm_gwbridge");
    gwbridge(2, "debug: false");
    ingress("subnet: '10.0.0.0/24'");
    Findings.assertNone(lab);
  }

  @Test
  void findsTheJournalOfAKilledRun() throws IOException {
    String wish = "subnet: '10.77.0.0/24'";
    try (Wiretap tap = new Wiretap(lab, 1)) {
      tap.kill(
          lab,
          1,
          "swarm_ingress",
          "{" + wish + ", docker_host: '" + tap.host() + "'}",
          Wiretap.Moment.AFTER,
          "POST /configs/create",
          1);
    }
    Findings.now(lab).has("unfinished_journal", "has not finished", "same request again");
    ingress(wish).changed();
    Findings.assertNone(lab);
  }

  private void replaceByHand() {
    truth.deleteIngress();
    eventually(
        () -> assertThat(List.of(truth.ingresses(1), truth.ingresses(2))).allMatch(List::isEmpty));
    lab.docker(1, "network create -d overlay --ingress --subnet 10.0.0.0/24 ingress");
  }

  private static Answer ingress(String args) {
    Answer answer = lab.engine(1, "swarm_ingress", "{nodes: " + lab.hosts() + ", " + args + "}");
    assertThat(answer.status()).as(answer.toString()).isZero();
    return answer;
  }

  private static void gwbridge(int node, String args) {
    String restart =
        lab.command("restart", "" + node).stream().collect(Collectors.joining("','", "['", "']"));
    lab.engine(
            node,
            "swarm_gwbridge",
            "{manager_host: '"
                + lab.host(1)
                + "', restart_command: "
                + restart
                + ", state_dir: '"
                + lab.dir().resolve("state" + node)
                + "', "
                + args
                + "}")
        .changed();
  }

  private static long requests() {
    return lab.engine(1, "swarm_network_info", "{debug: true, settle_time: 0}")
        .progress()
        .lines()
        .filter(line -> line.startsWith("GET "))
        .count();
  }

  /**
   * A task takes its address before it is placed, so these fill the network and start no container.
   */
  private static void publish(int from, int to) {
    for (int i = from; i < to; i++) {
      String spec =
          TestJson.parse(
                  "{Name: 's"
                      + i
                      + "', EndpointSpec: {Ports: [{TargetPort: 80, PublishedPort: "
                      + (9000 + i)
                      + "}]},"
                      + " TaskTemplate: {ContainerSpec: {Image: '"
                      + lab.image()
                      + "'}, Placement: {Constraints: ['node.hostname==none']}}}")
              .toString();
      Exec.start(
              List.of(
                  "curl",
                  "-fsS",
                  "--unix-socket",
                  lab.host(1).substring("unix://".length()),
                  "-H",
                  "Content-Type: application/json",
                  "-d",
                  spec,
                  "http://localhost/services/create"),
              Map.of(),
              "")
          .await()
          .checked();
    }
  }
}
