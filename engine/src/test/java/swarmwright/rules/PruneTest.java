package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.port;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import swarmwright.lab.Answer;

/** The rules of swarm_prune, and what the audit says before and after it. */
class PruneTest extends OnAFakeSwarm {
  private static final String MODULE = "swarm_prune";

  private static List<String> names(Answer answer, String key) {
    return answer.json().path(key).findValuesAsText("name");
  }

  private List<String> findings() {
    return engine
        .run(1, "swarm_network_info", args("nodes: " + swarm.hosts()))
        .unchanged()
        .json()
        .path("findings")
        .findValuesAsText("code");
  }

  @Test
  void removesARecordOnlyOnceItHasBeenDownForMinAge() {
    takeDown(3);
    assertThat(names(engine.run(1, MODULE, "{min_age: 60}").unchanged(), "kept"))
        .containsExactly("n3");
    swarm.pass(Duration.ofSeconds(60));
    assertThat(names(engine.run(1, MODULE, "{min_age: 60}").changed(), "removed"))
        .containsExactly("n3");
    assertThat(truth.members()).containsExactly("n1", "n2");
  }

  @Test
  void removesADownTwinByIdAndNeverTheLiveNode() {
    cli.send(3, "POST /swarm/leave", "{}");
    engine.run(3, "swarm_member", args(managerKey(1))).changed();
    swarm.pass(Duration.ofSeconds(25));
    assertThat(findings()).isNotEmpty();
    assertThat(
            engine
                .run(1, MODULE, "{min_age: 0}")
                .changed()
                .json()
                .path("removed")
                .findValuesAsText("id"))
        .containsExactly("node3");
    assertThat(truth.members()).containsExactly("n1", "n2", "n3");
    assertThat(findings()).isEmpty();
  }

  @Test
  void sparesANodeThatComesBackDuringTheRun() {
    takeDown(2);
    takeDown(3);
    engine.when(
        () -> truth.members().size() == 2,
        () -> {
          swarm.node(3).start();
          swarm.settle();
        });
    Answer answer = engine.run(1, MODULE, "{min_age: 0}").changed();
    assertThat(names(answer, "kept")).containsExactly("n3");
    assertThat(truth.members()).containsExactly("n1", "n3");
  }

  @Test
  void removesDeadEndpointsOnEveryNodeAndNoOthers() {
    cli.service("web", 3, port(8080));
    List<String> live = truth.endpoints(2, "docker_gwbridge");
    assertThat(findings()).isEmpty();
    swarm.node(2).leakEndpoint("docker_gwbridge", "leftover");
    assertThat(findings()).isNotEmpty();
    assertThat(names(engine.run(1, MODULE, args("nodes: " + swarm.hosts())).changed(), "removed"))
        .containsExactly("leftover");
    assertThat(truth.endpoints(2, "docker_gwbridge")).isEqualTo(live);
  }

  @Test
  void sparesAnEndpointWhoseNameAnotherContainerHas() {
    swarm.node(1).leakEndpoint("docker_gwbridge", "tool");
    cli.send(1, "POST /containers/create?name=tool", "{}");
    assertThat(names(engine.run(1, MODULE, "{}").unchanged(), "kept")).containsExactly("tool");
    assertThat(engine.writes()).isEmpty();
  }

  @Test
  void onlyAManagerPrunesRecords() {
    assertRefused(2, MODULE, "{targets: ['nodes']}", "not_a_manager", "n2");
  }
}
