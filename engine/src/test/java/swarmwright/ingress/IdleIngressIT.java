package swarmwright.ingress;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import swarmwright.lab.Answer;
import swarmwright.lab.Lab;
import swarmwright.lab.TestJson;
import swarmwright.lab.Truth;

/** A swarm with no services, whose nodes have no reason of their own to join a new network. */
@Tag("matrix")
class IdleIngressIT {
  @RegisterExtension static final Lab lab = new Lab(3, 1);

  private final Truth truth = new Truth(lab);

  private Answer ingress(String settings) {
    return lab.engine(1, "swarm_ingress", "{" + settings + ", nodes: " + lab.hosts() + "}");
  }

  private void deleteByHand() {
    truth.deleteIngress();
    IntStream.rangeClosed(1, 3)
        .forEach(node -> Lab.eventually(() -> assertThat(truth.ingresses(node)).isEmpty()));
  }

  @BeforeEach
  void awaitMesh() {
    Lab.eventually(truth::assertMeshed);
  }

  @Test
  void idleAndDrainedNodesHoldTheNewNetwork() {
    lab.docker(1, "node update --availability drain n3");
    JsonNode before = truth.state();
    Answer answer = lab.engine(1, "swarm_ingress", "{subnet: '10.41.0.0/24'}").changed();
    Lab.eventually(() -> truth.assertMoved("10.41.0.0/24", before, 0));
    assertThat(answer.json().path("nodes").findValuesAsText("verified"))
        .containsExactly("direct", "manager", "manager");
    lab.docker(1, "node update --availability active n3");
  }

  @Test
  void removesAndCreates() {
    ingress("state: 'absent'").changed();
    IntStream.rangeClosed(1, 3).forEach(node -> assertThat(truth.ingresses(node)).isEmpty());
    ingress("state: 'absent'").unchanged();
    ingress("state: 'present'").changed();
    truth.assertMeshed();
  }

  @Test
  void keepsWhatIsLeftOutAndLeavesOutEncryptionThatIsOff() {
    ingress(
            "name: 'routing-mesh', subnet: '10.42.0.0/24', gateway: '10.42.0.254', encrypted: 'no',"
                + " labels: {team: 'a b', tier: 1}, driver_options: {note: 'x'}")
        .changed();
    assertThat(truth.ingress().path("Options").has("encrypted")).isFalse();
    ingress("mtu: 1400, remove_labels: 'tier'").changed();

    JsonNode network = truth.ingress();
    assertThat(network.path("Name").asText()).isEqualTo("routing-mesh");
    assertThat(network.at("/IPAM/Config/0/Gateway").asText()).isEqualTo("10.42.0.254");
    assertThat(network.path("Labels")).isEqualTo(TestJson.parse("{team: 'a b'}"));
    assertThat(network.at("/Options/note").asText()).isEqualTo("x");
    truth.assertMeshed();
    ingress("driver_options: {encrypted: false}").unchanged();
    assertThat(
            lab.check(1, "swarm_ingress", "{encrypted: 'yes'}")
                .changed()
                .json()
                .at("/diff/after/encrypted")
                .asBoolean())
        .isTrue();
    ingress("name: 'ingress'").changed();
  }

  @Test
  void convergesNodesThatNeverJoinedWithoutReplacingTheNetwork() {
    deleteByHand();
    String id = lab.docker(1, "network create --ingress -d overlay ingress");
    assertThat(truth.ingresses(2)).isEmpty();

    ingress("name: 'ingress'").changed();

    assertThat(truth.ingress().path("Id").asText()).isEqualTo(id);
    truth.assertMeshed();
  }

  @Test
  void replacesAnIngressThatWasNeverAllocated() {
    deleteByHand();
    lab.docker(1, "network create -d overlay --subnet 10.43.0.0/24 squatter");
    lab.docker(1, "network create --ingress -d overlay --subnet 10.43.0.0/24 ingress");
    assertThat(truth.ingress().path("Driver").asText()).isEmpty();

    ingress("subnet: '10.44.0.0/24'").changed();

    assertThat(truth.ingressSubnet()).isEqualTo("10.44.0.0/24");
    truth.assertMeshed();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void namesTheNodeWithAGhostIngressWhichARestartCures(int node) {
    truth.haunt(node);
    ingress("state: 'present'").refused("ghost_ingress", "daemon of n" + node + ".", "restart");
    lab.run("restart", "" + node);
    Lab.eventually(() -> assertThat(ingress("state: 'present'").status()).isZero());
    truth.assertMeshed();
  }

  @Test
  void twentyReplacementsInARowLeaveEveryNodeMeshed() {
    lab.service("web", "--replicas 2 -p 8080:80 -p 81");
    truth.awaitRunning(2);
    JsonNode before = truth.state();
    for (int round = 0; round < 20; round++) {
      String subnet = "10." + (100 + round) + ".0.0/24";
      ingress("subnet: '" + subnet + "', strategy: 'stop'").changed();
      truth.assertMoved(subnet, before, 2);
    }
    truth.removeServices();
  }
}
