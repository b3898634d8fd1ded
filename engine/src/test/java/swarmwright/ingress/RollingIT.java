package swarmwright.ingress;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import swarmwright.lab.Answer;
import swarmwright.lab.Lab;
import swarmwright.lab.Truth;
import swarmwright.platform.Time;

/** Services that keep running while the ingress network is replaced. */
@Tag("matrix")
class RollingIT {
  @RegisterExtension static final Lab lab = new Lab(2, 1);

  private final Truth truth = new Truth(lab);

  @AfterEach
  void clear() {
    truth.removeServices();
  }

  @Test
  void aClientOnAnotherOverlayReachesTheServiceByTaskDnsThroughout() {
    lab.docker(1, "network create -d overlay --attachable inner");
    lab.service(
        "web",
        "--replicas 2 --network inner -p 8080:80 --update-delay 10m --update-parallelism 0"
            + " --update-failure-action rollback");
    lab.service("auto", "-p 80 --update-delay 10m --update-failure-action pause");
    lab.service("agent", "--mode global -p 8081:80 -p mode=host,published=8082,target=80");
    truth.awaitRunning(5);
    JsonNode before = truth.state();
    lab.run(
        "docker",
        "1",
        "run",
        "-d",
        "--name",
        "client",
        "--network",
        "inner",
        lab.image(),
        "sh",
        "-c",
        "for i in $(seq 2000); do timeout 5 wget -qO /dev/null http://tasks.web/ && echo hit ||"
            + " echo miss; sleep 0.2; done");
    Lab.eventually(
        () ->
            assertThat(lab.docker(1, "logs --tail 5 client")).isEqualTo("hit\nhit\nhit\nhit\nhit"));
    Instant start = Instant.now();

    Answer answer =
        lab.engine(1, "swarm_ingress", "{subnet: '10.40.0.0/24', strategy: 'rolling'}").changed();

    List<String> probes = lab.docker(1, "logs --since " + start + " client").lines().toList();
    lab.docker(1, "rm -f client");
    assertThat(probes).hasSizeGreaterThan(10).containsOnly("hit");
    assertThat(answer.json().path("plan").toString())
        .contains("rolling restart 1 of 2", "rolling restart 2 of 2");
    truth.assertMoved("10.40.0.0/24", before, 5);
    Set<String> tasks = truth.runningTaskIds();
    Time.SYSTEM.sleep(Duration.ofSeconds(3));
    assertThat(truth.runningTaskIds()).isEqualTo(tasks);
  }

  @Test
  void aServiceThatCannotStartKeepsItsOldTaskAndTheOldNetwork() throws IOException {
    Path data = Files.createDirectory(lab.dir().resolve("n2/needed"));
    lab.service(
        "needy",
        "-p 8081:80 --constraint node.hostname==n2 --mount type=bind,readonly,src="
            + data
            + ",dst=/data");
    truth.awaitRunning(1);
    JsonNode before = truth.state();
    JsonNode ingress = truth.ingress();
    Set<String> tasks = truth.runningTaskIds();
    Files.delete(data);

    lab.engine(1, "swarm_ingress", "{subnet: '10.41.0.0/24', strategy: 'rolling', wait_timeout: 6}")
        .failed("rolled_back", "needy", "bind source path does not exist");

    assertThat(truth.ingress()).isEqualTo(ingress);
    assertThat(truth.state()).isEqualTo(before);
    assertThat(truth.runningTaskIds()).isEqualTo(tasks);
  }

  @Test
  void aTaskThatFillsItsNodeOrIsSlowToBeHealthyIsMoved() {
    long memory =
        Long.parseLong(lab.docker(1, "node inspect n2 -f {{.Description.Resources.MemoryBytes}}"));
    lab.service(
        "big", "-p 8080:80 --constraint node.hostname==n2 --reserve-memory " + memory * 6 / 10);
    lab.service(
        "slow",
        "-p 8081:80 --health-cmd sleep${IFS}12 --health-interval 1s --health-start-period 20s");
    truth.awaitRunning(2);
    JsonNode before = truth.state();

    Answer answer =
        lab.engine(
            1, "swarm_ingress", "{subnet: '10.42.0.0/24', strategy: 'rolling', wait_timeout: 8}");

    assertThat(answer.changed().warnings()).contains("The only task of service big");
    truth.assertMoved("10.42.0.0/24", before, 2);
  }

  @Test
  void servicesWithRunningAndWaitingTasksAreMovedAndTheWaitingOnesStartLater() {
    String hostPort = "-p mode=host,published=9000,target=80";
    lab.service("squatter", "--constraint node.hostname==n2 " + hostPort);
    truth.awaitRunning(1);
    lab.service("agent", "--mode global -p 8081:80 " + hostPort);
    lab.service("picky", "--replicas 3 --replicas-max-per-node 1 -p 8080:80");
    truth.awaitRunning(4);
    JsonNode before = truth.state();

    lab.engine(1, "swarm_ingress", "{subnet: '10.43.0.0/24', strategy: 'rolling'}").changed();

    assertThat(truth.ingressSubnet()).isEqualTo("10.43.0.0/24");
    assertThat(truth.state()).isEqualTo(before);
    assertThat(truth.runningTasks()).hasSize(4);
    lab.docker(1, "service rm squatter");
    Lab.eventually(() -> assertThat(lab.docker(2, "ps --format {{.Names}}")).contains("agent."));
    assertThat(lab.docker(1, "service ls --format {{.Replicas}}")).contains("2/3");
  }

  @Test
  void refusesWhileAnUpdateIsInProgressOrAPausedNodeHasATask() {
    lab.service(
        "web", "--replicas 2 -p 8080:80 --update-delay 10m --constraint node.role==manager");
    lab.service("agent", "--mode global -p 8081:80");
    truth.awaitRunning(4);
    lab.docker(1, "service update -d --no-resolve-image --force web");
    lab.docker(1, "node update --availability pause n2");
    Answer answer = lab.engine(1, "swarm_ingress", "{mtu: 1400, strategy: 'rolling'}");
    lab.docker(1, "node update --availability active n2");
    answer.refused("nowhere_to_run", "agent", "node n2", "update of service web is in progress");
  }
}
