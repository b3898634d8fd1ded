package swarmwright.ingress;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import swarmwright.lab.Answer;
import swarmwright.lab.Exec;
import swarmwright.lab.Lab;
import swarmwright.lab.Truth;
import swarmwright.lab.Wiretap;
import swarmwright.lab.Wiretap.Moment;
import swarmwright.platform.Time;

/** Other people and failing machines, in the middle of a replacement. */
@Tag("matrix")
class InterferenceIT {
  @RegisterExtension static final Lab lab = new Lab(4, 3);

  private static final AtomicInteger NEXT = new AtomicInteger(100);

  private final Truth truth = new Truth(lab);
  private final String subnet = "10." + NEXT.incrementAndGet() + ".0.0/24";
  private Wiretap tap;
  private JsonNode before;
  private int manager;

  @BeforeEach
  void deploy() throws IOException {
    manager = leader() == 1 ? 2 : 1;
    tap = new Wiretap(lab, manager);
    lab.service("web", "-p 8080:80 --constraint node.hostname==n" + manager);
    truth.awaitRunning(1);
    before = truth.state();
  }

  @AfterEach
  void clear() throws IOException {
    tap.close();
    assertThat(lab.get(1, "/configs")).isEmpty();
    truth.removeServices();
  }

  private static int leader() {
    return Integer.parseInt(
        lab.get(1, "/nodes")
            .valueStream()
            .filter(node -> node.at("/ManagerStatus/Leader").asBoolean())
            .findFirst()
            .orElseThrow()
            .at("/Description/Hostname")
            .asText()
            .substring(1));
  }

  private Answer replace(String more) {
    Answer answer =
        lab.engine(
            manager,
            "swarm_ingress",
            "{subnet: '"
                + subnet
                + "', strategy: 'stop', docker_host: '"
                + tap.host()
                + "'"
                + more
                + "}");
    assertThat(tap.hasFired()).as(answer.toString()).isTrue();
    return answer;
  }

  private static String services() {
    return lab.docker(1, "service ls --format {{.Name}}={{.Replicas}}={{.Ports}}");
  }

  private void awaitReady() {
    Lab.eventually(
        () ->
            assertThat(lab.get(1, "/nodes").findValuesAsText("State"))
                .containsOnly("ready")
                .hasSize(4));
  }

  @Test
  void finishesWhenTheLeaderIsKilled() {
    String leader = "" + leader();
    tap.before(
        "POST /networks/create",
        () -> {
          lab.run("kill", leader);
          Time.SYSTEM.sleep(Duration.ofSeconds(1));
          new Thread(() -> lab.run("start", leader)).start();
        });
    replace("").changed();
    Lab.eventually(() -> truth.assertMoved(subnet, before, 1));
  }

  @Test
  void refusesASecondRunSayingWhoHoldsTheLockAndSinceWhen() {
    lab.docker(
        1,
        "service create -d --no-resolve-image --name slow --stop-grace-period 8s -p 8081:80 IMAGE"
            + " sleep 1000");
    truth.awaitRunning(2);
    before = truth.state();
    AtomicReference<Exec.Started> second = new AtomicReference<>();
    tap.before(
        "POST /services/",
        () ->
            second.set(
                lab.start(
                    3, "swarm_ingress", "{subnet: '10.99.0.0/24', strategy: 'stop'}", false)));

    replace("").changed();

    assertThat(Answer.of(second.get().await()).refused("locked", "through n" + manager).msg())
        .containsPattern("since 20\\d\\d-.*Z");
    truth.assertMoved(subnet, before, 2);
  }

  @Test
  void aWriteWhoseReplyIsLostIsNotRepeated() {
    tap.at(Moment.AFTER, "POST /networks/create", 1, () -> false);
    replace("").changed();
    Lab.eventually(() -> truth.assertMoved(subnet, before, 1));
  }

  @Test
  void keepsOthersEditsAndNamesServicesThatWereDeletedOrRobbed() {
    lab.service("gone", "-p 8081:80");
    lab.service("robbed", "-p 8082:80 -p 8083:80");
    truth.awaitRunning(3);
    tap.before(
        "POST /nodes/",
        () -> {
          lab.docker(1, "service update -d --no-resolve-image --env-add NEW=1 --replicas 2 web");
          lab.docker(1, "service rm gone");
          lab.service("thief", "--replicas 0 -p 8082:80");
        });

    Answer answer =
        replace("").failed("incomplete", "robbed is back without port 8082/tcp", "thief");

    assertThat(answer.warnings()).contains("gone was deleted");
    assertThat(lab.get(1, "/services/web").at("/Spec/TaskTemplate/ContainerSpec/Env/0").asText())
        .isEqualTo("NEW=1");
    // The run waits for as many tasks as it stopped. The one that was added is Docker's to start.
    assertThat(services())
        .containsPattern("web=[12]/2=\\*:8080->80/tcp")
        .contains("robbed=1/1=*:8083->80/tcp");
    Lab.eventually(() -> assertThat(services()).contains("web=2/2=*:8080->80/tcp"));
  }

  @Test
  void keepsTheNewSpecOfAServiceThatIsRedeployedWhileItIsDetached() {
    tap.at(
        Moment.AFTER,
        "POST /services/",
        2,
        () -> {
          lab.docker(
              1,
              "service update -d --no-resolve-image --label-rm swarmwright.state --publish-add"
                  + " 8090:80 --replicas 1 web");
          return true;
        });

    assertThat(replace("").changed().warnings()).contains("web was redeployed");

    assertThat(services()).isEqualTo("web=1/1=*:8090->80/tcp");
    truth.assertMeshed();
  }

  @Test
  void namesAServiceThatCannotStartAgainAndBringsBackTheOthers() throws IOException {
    Path data = Files.createDirectory(lab.dir().resolve("n4/needed"));
    lab.service(
        "needy",
        "-p 8081:80 --constraint node.hostname==n4 --mount type=bind,src=" + data + ",dst=/data");
    truth.awaitRunning(2);
    before = truth.state();
    tap.before("POST /networks/create", () -> assertThat(data.toFile().delete()).isTrue());

    replace(", wait_timeout: 40, nodes: " + lab.hosts())
        .failed("incomplete", "needy runs 0 of 1", "bind source path does not exist");

    truth.assertMoved(subnet, before, 1);
  }

  @Test
  void bringsTheServicesBackAndNamesANodeThatDropsOut() {
    tap.before("POST /networks/create", () -> lab.run("kill", "4"));

    replace(", nodes: " + lab.hosts())
        .failed("incomplete", "n4 is down", "run swarm_ingress again");

    assertThat(truth.state()).isEqualTo(before);
    assertThat(truth.runningTasks()).hasSize(1);
    lab.engine(1, "swarm_ingress", "{mtu: 1400, strategy: 'stop'}").refused("node_not_ready", "n4");
    lab.run("start", "4");
    awaitReady();
    assertThat(lab.engine(1, "swarm_ingress", "{nodes: " + lab.hosts() + "}").status()).isZero();
    truth.assertMoved(subnet, before, 1);
  }
}
