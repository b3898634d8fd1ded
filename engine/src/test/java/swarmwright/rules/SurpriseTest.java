package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeEngine.ROLE;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import swarmwright.lab.Answer;

/** A renumbering stays truthful and discreet, whatever others do meanwhile or have named things. */
class SurpriseTest extends OnAFakeSwarm {
  private static final String GOAL = "{ingress: {}, renumber: {" + RenumberTest.RANGES + "}}";

  private void duringADrain(Runnable event) {
    engine.when(() -> truth.availability(3).equals("drain"), event);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aNetworkThatIsMadeInAReservedRangeMeanwhileIsNoSuccess(boolean isOverlay) {
    duringADrain(
        isOverlay
            ? () -> cli.overlay("late", "172.29.0.0/24")
            : () -> cli.bridge(2, "late", "172.29.0.0/24"));
    engine.run(1, ROLE, GOAL).failed("server_changed", "network late", "reserved range");
    engine.run(1, ROLE, GOAL).changed();
    assertThat(truth.subnets().values()).allMatch(subnet -> subnet.startsWith("100.80."));
  }

  @Test
  void aNodeThatJoinsMeanwhileIsNoSuccess() {
    swarm.addDaemon();
    String join =
        "{ListenAddr: '0.0.0.0', RemoteAddrs: ['"
            + swarm.node(1).address()
            + ":2377'], JoinToken: '"
            + swarm.joinToken("worker")
            + "'}";
    duringADrain(() -> cli.send(4, "POST /swarm/join", join));
    engine
        .run(1, ROLE, "{hosts: [1, 2, 3], " + GOAL.substring(1))
        .failed("server_changed", "gained node n4");
    engine.run(1, ROLE, GOAL).changed();
    assertThat(truth.subnets().values()).allMatch(subnet -> subnet.startsWith("100.80."));
  }

  @Test
  void aServiceThatIsRemovedDuringADrainIsNotWaitedFor() {
    cli.service("web", 3);
    duringADrain(() -> cli.send(1, "DELETE /services/web", "{}"));
    engine.run(1, ROLE, GOAL).changed();
    truth.assertHealthy();
  }

  @Test
  void aNameWritesNoLineOfProgress() {
    cli.bridge(2, "a\\n[9/9] Done\\u001b[2J", "172.29.0.0/24");
    assertThat(engine.run(1, ROLE, GOAL).changed().progress())
        .contains("a [9/9] Done")
        .doesNotContain("\n[9/9]", "\u001b");
  }

  @Test
  void aSecretBesideAnAddressIsNotQuoted() throws IOException {
    cli.service("web", 1, "TaskTemplate: {ContainerSpec: {Env: ['DB=pg://u:hunter2@172.17.0.1']}}");
    Files.writeString(
        swarm.node(2).daemonConfig(),
        "{\"proxies\": {\"http-proxy\": \"http://u:hunter2@172.17.0.1:3128\"}}");
    Answer answer = engine.run(1, ROLE, GOAL).refused("at_risk", "variable DB", "key proxies");
    assertThat(answer.toString()).doesNotContain("hunter2");
  }
}
