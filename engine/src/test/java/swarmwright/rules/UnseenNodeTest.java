package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.constraint;
import static swarmwright.fake.FakeCli.port;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import swarmwright.lab.Answer;

/** A run that can ask only a manager leaves no ghost on a worker, and never hides one. */
class UnseenNodeTest extends OnAFakeSwarm {
  private static final String MODULE = "swarm_ingress";
  private static final String STOP = args(subnetKey(NEW_INGRESS), "strategy: 'stop'");

  /** The service "web" on n3, whose tasks use up their grace period, and a quick one on n1. */
  private void deploy(int replicas, int graceSeconds) {
    cli.service("api", 1, port(8081), constraint("node.hostname==n1"));
    cli.service("web", replicas, port(8080), constraint("node.hostname==n3"));
    cli.editService(
        "web",
        spec ->
            spec.withObject("/TaskTemplate/ContainerSpec")
                .put("StopGracePeriod", Duration.ofSeconds(graceSeconds).toNanos()));
    swarm.pass(Duration.ofSeconds(3L * graceSeconds));
  }

  /** Acts once "web" has been scaled to zero for two seconds. */
  private void whileWebStops(Runnable action) {
    engine.when(
        () -> truth.service("web").at("/Spec/Mode/Replicated/Replicas").asInt() == 0,
        () -> {
          Duration since = swarm.time.uptime();
          engine.when(() -> swarm.time.hasPassed(Duration.ofSeconds(2), since), action);
        });
  }

  private void assertMoves(String request) {
    engine.run(1, MODULE, request).changed();
    assertThat(ingressSubnet()).isEqualTo(NEW_INGRESS);
    truth.assertHealthy();
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 60})
  void waitsOutTheGracePeriodOfAServiceThatIsUpdatedWhileItStops(int grace) {
    deploy(1, grace);
    whileWebStops(() -> cli.editService("web", spec -> spec.withObject("/Labels").put("a", "b")));
    assertMoves(STOP);
    assertThat(truth.service("web").at("/Spec/Labels/a").asText()).isEqualTo("b");
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 60})
  void waitsOutTheGracePeriodAfterAnElection(int grace) {
    deploy(1, grace);
    whileWebStops(() -> swarm.loseLeader(Duration.ofSeconds(2)));
    assertMoves(STOP);
    assertThat(engine.hasFired()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"stop", "rolling"})
  void waitsForTheTasksOfAServiceThatHasJustBeenScaledDown(String strategy) {
    deploy(2, 60);
    cli.editService("web", spec -> spec.withObject("/Mode/Replicated").put("Replicas", 0));
    assertMoves(args(subnetKey(NEW_INGRESS), "strategy: '" + strategy + "'"));
  }

  @Test
  void doesNotCallANodeVerifiedThatKeptTheDeletedNetwork() {
    cli.service("api", 1, port(8081), constraint("node.hostname==n1"));
    engine.before("DELETE /networks/", 1, () -> cli.haunt(3));

    Answer answer =
        engine.run(1, MODULE, STOP).failed("rolled_back", "n3", "restart of its daemon");

    assertThat(answer.json().path("nodes").findValuesAsText("verified"))
        .containsExactly("direct", "manager", "no");
    assertThat(answer.json().path("network_id")).isEqualTo(truth.overlay("ingress").path("Id"));
  }
}
