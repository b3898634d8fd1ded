package swarmwright.ingress;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import swarmwright.lab.Answer;
import swarmwright.lab.Exec;
import swarmwright.lab.Lab;
import swarmwright.lab.Truth;
import swarmwright.lab.Wiretap;

/** The run asks only the manager, while a task on the worker uses up its grace period. */
@Tag("matrix")
class UnseenNodeIT {
  @RegisterExtension static final Lab lab = new Lab(2, 1);

  private static final String STOP = "subnet: '10.40.0.0/22', strategy: 'stop'";

  private final Truth truth = new Truth(lab);

  @BeforeEach
  void deploy() {
    lab.up();
    // Longer than the run waits for gossip, which also knows of the container.
    lab.service("web", "-p 8080:80 --constraint node.hostname==n2 --stop-grace-period 40s");
    truth.awaitRunning(1);
  }

  private void assertMovesDespite(Runnable disturbance) {
    Exec.Started run = lab.start(1, "swarm_ingress", "{" + STOP + "}", false);
    Lab.eventually(
        () ->
            assertThat(lab.get(1, "/tasks").findValuesAsText("DesiredState"))
                .containsExactly("remove"));
    disturbance.run();
    Answer.of(run.await()).changed();
    assertThat(truth.ingressSubnet()).isEqualTo("10.40.0.0/22");
    truth.assertMeshed();
  }

  @Test
  void leavesNoGhostWhenTheServiceIsUpdatedWhileItStops() {
    assertMovesDespite(() -> lab.docker(1, "service update -d --label-add team=shop web"));
  }

  @Test
  void leavesNoGhostWhenTheLeaderRestartsWhileTheServiceStops() {
    assertMovesDespite(() -> lab.run("restart", "1"));
  }

  @Test
  void leavesNoGhostWhenTheServiceHasJustBeenScaledDown() {
    lab.docker(1, "service update -d --replicas 0 web");

    lab.engine(1, "swarm_ingress", "{subnet: '10.40.0.0/22', strategy: 'rolling'}").changed();

    truth.assertMeshed();
  }

  @Test
  void namesAWorkerThatKeptTheDeletedNetwork() throws IOException {
    try (Wiretap tap = new Wiretap(lab, 1)) {
      tap.before(
          "DELETE /networks/",
          () -> {
            lab.service(
                "late", "-p 8081:80 --constraint node.hostname==n2 --stop-grace-period 10s");
            truth.awaitRunning(1);
            lab.docker(1, "service rm late");
          });
      Answer answer =
          lab.engine(
                  1,
                  "swarm_ingress",
                  "{" + STOP + ", wait_timeout: 50, docker_host: '" + tap.host() + "'}")
              .failed("rolled_back", "n2", "restart of its daemon");

      assertThat(answer.json().path("nodes").findValuesAsText("verified"))
          .containsExactly("direct", "no");
      assertThat(answer.json().path("network_id")).isEqualTo(truth.ingress().path("Id"));
    }
  }
}
