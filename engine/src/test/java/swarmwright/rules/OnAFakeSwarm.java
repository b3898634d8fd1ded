package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeTruth.subnet;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.fake.FakeCli;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeSwarm;
import swarmwright.fake.FakeTruth;
import swarmwright.lab.Answer;

/** The setting of a rule's test: requests go in as JSON, and the result and the swarm are read. */
abstract class OnAFakeSwarm {
  static final String OLD_INGRESS = "10.0.0.0/24";
  static final String NEW_INGRESS = "10.40.0.0/22";
  static final String OLD_BRIDGE = "172.18.0.0/16";
  static final String NEW_BRIDGE = "10.45.0.0/24";

  FakeSwarm swarm;
  FakeCli cli;
  FakeTruth truth;
  FakeEngine engine;
  private JsonNode remembered;

  /** Three nodes and one manager, unless a test forms another swarm. */
  OnAFakeSwarm() {
    form(3, 1);
  }

  final void form(int size, int managers) {
    swarm = new FakeSwarm(size, managers);
    cli = new FakeCli(swarm);
    truth = new FakeTruth(swarm);
    engine = new FakeEngine(swarm);
  }

  /** Joins keys such as "subnet: '10.0.0.0/24'" into a request's options. */
  static String args(String... keys) {
    return Stream.of(keys)
        .filter(key -> !key.isEmpty())
        .collect(Collectors.joining(", ", "{", "}"));
  }

  static String subnetKey(String subnet) {
    return "subnet: '" + subnet + "'";
  }

  static String poolKey(String subnet) {
    return "ipam_config: [{subnet: '" + subnet + "'}]";
  }

  static String managerKey(int node) {
    return "manager_host: 'tcp://n" + node + ":2375'";
  }

  void remember() {
    remembered = truth.state();
  }

  /** Services, nodes and containers are as at {@link #remember}, at once, and no work is left. */
  void assertIntact() {
    assertThat(truth.state()).isEqualTo(remembered);
    truth.assertHealthy();
  }

  /** The request is refused in check mode and for real, and neither sends a write. */
  Answer assertRefused(int node, String module, String args, String code, String... names) {
    FakeEngine own = new FakeEngine(swarm);
    List<String> journals = truth.journals();
    own.check(node, module, args).refused(code, names);
    Answer answer = own.run(node, module, args).refused(code, names);
    assertThat(own.writes()).isEmpty();
    assertThat(truth.journals()).isEqualTo(journals);
    return answer;
  }

  static List<String> obstacles(Answer refusal) {
    return refusal.json().path("obstacles").findValuesAsText("code");
  }

  /** Stops a daemon, and waits until the managers have marked its node down. */
  void takeDown(int node) {
    swarm.node(node).stop();
    swarm.pass(Duration.ofSeconds(25));
  }

  String ingressSubnet() {
    return subnet(truth.overlay("ingress"));
  }
}
