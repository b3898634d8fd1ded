package swarmwright.gwbridge;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import swarmwright.lab.Answer;
import swarmwright.lab.Exec;
import swarmwright.lab.Lab;
import swarmwright.lab.TestJson;
import swarmwright.lab.Truth;
import swarmwright.lab.Wiretap;
import swarmwright.lab.Wiretap.Moment;

/** Rebuilding the bridge of a worker, and of the only manager. */
public class GwbridgeIT {
  @RegisterExtension static final Lab lab = new Lab(2, 1);

  private static final AtomicInteger NEXT = new AtomicInteger(100);

  private final Truth truth = new Truth(lab);
  private final String subnet = "10." + NEXT.incrementAndGet() + ".0.0/24";
  private JsonNode before;

  @BeforeAll
  static void deploy() {
    lab.docker(1, "network create -d overlay --attachable inner");
    lab.docker(1, "node update --label-add zone=b n2");
    lab.service("agent", "--mode global -p 8081:80");
    lab.service("web", "-p 8080:80");
  }

  @BeforeEach
  void record() {
    truth.awaitRunning(3);
    before = truth.state();
  }

  public static String request(Lab lab, int node, int manager, String settings) {
    ObjectNode args =
        TestJson.object("{}")
            .put("state_dir", lab.dir().resolve("journals").toString())
            .put("manager_host", lab.host(manager))
            .put("wait_timeout", 60);
    lab.command("restart", "" + node).forEach(args.putArray("restart_command")::add);
    return args.setAll(TestJson.object("{" + settings + "}")).toString();
  }

  private Answer gwbridge(int node, String settings) {
    return lab.engine(node, "swarm_gwbridge", request(lab, node, 1, settings));
  }

  private void assertRebuilt(int node, String expected) {
    assertThat(Truth.subnet(truth.gwbridge(node))).isEqualTo(expected);
    assertThat(truth.gwbridge(node).at("/Options/com.docker.network.bridge.enable_icc").asText())
        .isEqualTo("false");
    assertThat(truth.state()).isEqualTo(before);
    assertThat(truth.runningTasks()).hasSize(3);
    assertThat(lab.dir().resolve("journals")).isEmptyDirectory();
    truth.assertMeshed();
  }

  @Test
  void movesABridgeThatCollidesWithALanAndAppliesTheMtu() {
    String lan = Truth.subnet(truth.gwbridge(2));
    lab.exec(2, "ip route add " + lan + " dev eth0 metric 9");
    String settings = "subnet: '" + subnet + "', mtu: '1400'";

    Answer check = lab.check(2, "swarm_gwbridge", request(lab, 2, 1, settings)).changed();
    assertThat(gwbridge(2, settings).changed().json().path("plan"))
        .isEqualTo(check.json().path("plan"));

    assertRebuilt(2, subnet);
    assertThat(lab.exec(2, "ip link show docker_gwbridge")).contains("mtu 1400");
    gwbridge(2, settings).unchanged();
    gwbridge(2, "subnet: '" + lan + "'")
        .refused("subnet_overlap", "route " + lan + " (eth0) on n2");
  }

  @Test
  void aNodeThatCouldNotReachItsManagerAgainIsNotRestarted() {
    String rule = "OUTPUT -p tcp --syn --dport 2377 -j REJECT";
    lab.shell(2, "iptables -I " + rule);
    try {
      gwbridge(2, "subnet: '" + subnet + "'").refused("path_blocked", "2377/tcp", "n2");
    } finally {
      lab.shell(2, "iptables -D " + rule);
    }
    assertThat(truth.state()).isEqualTo(before);
  }

  @Test
  void theLockIsRenewedWhileAContainerIsSlowToStop() {
    String script = "echo started; trap 'touch /asked' TERM; while :; do sleep 0.2; done";
    lab.run(
        "docker",
        "2",
        "run",
        "-d",
        "--name=slow",
        "--stop-timeout=50",
        lab.image(),
        "sh",
        "-c",
        script);
    String settings = "subnet: '" + subnet + "', restart_containers: true";
    Exec.Started run = lab.start(2, "swarm_gwbridge", request(lab, 2, 1, settings), false);
    Set<String> heartbeats = new HashSet<>();
    try {
      Lab.eventually(() -> lab.docker(2, "exec slow test -e /asked"));
      Lab.eventually(
          () -> {
            heartbeats.add(
                lab.get(1, "/configs").findValuesAsText("swarmwright.heartbeat").toString());
            assertThat(heartbeats).hasSizeGreaterThan(2);
          });
      // The stop that was asked for has not ended yet.
      assertThat(lab.docker(2, "inspect -f {{.State.Running}} slow")).isEqualTo("true");
      assertThat(lab.docker(2, "logs slow")).isEqualTo("started");
      lab.docker(2, "kill slow");
    } finally {
      Answer.of(run.await()).changed();
      lab.docker(2, "rm -f slow");
    }
    assertRebuilt(2, subnet);
  }

  @Test
  void restartsTheOnlyManagerWithItsUnlockKey() {
    lab.docker(1, "swarm update --autolock=true");
    String key = lab.docker(1, "swarm unlock-key -q");
    gwbridge(1, "subnet: '" + subnet + "'").refused("autolocked", "unlock_key");
    gwbridge(1, "subnet: '" + subnet + "', strategy: 'rejoin'").refused("last_manager");

    Answer answer =
        gwbridge(1, "subnet: '" + subnet + "', manager_host: null, unlock_key: '" + key + "'")
            .changed();

    assertThat(answer.toString()).doesNotContain(key);
    lab.docker(1, "swarm update --autolock=false");
    Lab.eventually(() -> assertRebuilt(1, subnet));
  }

  @Test
  void namesEveryObstacleAtOnce() {
    lab.docker(2, "run -d --name tool IMAGE sleep 1000");
    lab.service("pinned", "--constraint node.id==" + lab.nodeId(2));
    truth.awaitRunning(4);

    gwbridge(2, "subnet: '10.99.0.0/30', restart_command: ['/no/such']")
        .refused("subnet_too_small", "/no/such", "container tool", "service pinned is down");
    gwbridge(2, "force: true, strategy: 'rejoin'").refused("service_pinned", "pinned");
    gwbridge(2, "force: true, manager_host: null, restart_command: null, restart_containers: true")
        .refused("restart_command_unusable", "Set manager_host");

    lab.docker(2, "rm -f tool");
    lab.docker(1, "service rm pinned");
  }

  @Test
  void repairsAMissingBridgeAndBringsStandaloneContainersBack() {
    lab.docker(1, "node update --availability drain n2");
    Lab.eventually(() -> assertThat(truth.gwbridge(2).path("Containers")).hasSize(1));
    lab.docker(2, "network disconnect -f docker_gwbridge gateway_ingress-sbox");
    lab.docker(2, "network rm docker_gwbridge");
    lab.docker(2, "run -d --stop-timeout 0 --name tool IMAGE sleep 1000");

    Answer answer = gwbridge(2, "subnet: '" + subnet + "', restart_containers: true").changed();

    assertThat(answer.json().path("reasons").toString()).contains("missing", "broken");
    assertThat(lab.docker(2, "ps --format {{.Names}}")).isEqualTo("tool");
    assertThat(lab.docker(1, "node inspect n2 -f {{.Spec.Availability}}")).isEqualTo("drain");
    truth.assertMeshed(2);
    lab.docker(2, "rm -f tool");
    lab.docker(1, "node update --availability active n2");
  }

  @Test
  void aRestartThatLeavesTheDaemonDownIsReportedAndTheNextRunFinishes() {
    String stopAndFail =
        "['sh', '-c', '" + String.join(" ", lab.command("stop", "2")) + "; echo no luck; exit 3']";
    gwbridge(2, "subnet: '" + subnet + "', restart_command: " + stopAndFail)
        .failed("restart_failed", "exited with 3: no luck", "left drained", "journal is kept");
    assertThat(lab.check(2, "swarm_gwbridge", request(lab, 2, 1, "")).changed().warnings())
        .contains("drained");
    lab.engine(1, "swarm_ingress", "{force: true, strategy: 'stop'}")
        .refused("other_work_unfinished", "n2");

    gwbridge(2, "subnet: '" + subnet + "'").changed();

    assertRebuilt(2, subnet);
  }

  @Test
  @Tag("matrix")
  void aCommandThatRestartsNothingIsUndoneAndTheNextRunRepairsTheMesh() {
    String old = Truth.subnet(truth.gwbridge(2));
    for (String command : List.of("false", "true")) {
      gwbridge(2, "subnet: '" + subnet + "', restart_command: ['" + command + "']")
          .failed("rolled_back", "back in service", "do not answer on n2");
      assertThat(Truth.subnet(truth.gwbridge(2))).isEqualTo(old);
      assertThat(lab.docker(1, "node inspect n2 -f {{.Spec.Availability}}")).isEqualTo("active");
      gwbridge(2, "").changed();
      assertRebuilt(2, old);
    }
  }

  @Test
  @Tag("matrix")
  void aCommandMayReturnBeforeTheRestartBegins() {
    String restart = String.join(" ", lab.command("restart", "2"));
    gwbridge(
            2,
            "subnet: '"
                + subnet
                + "', restart_command: ['sh', '-c', '(sleep 3; "
                + restart
                + ") &']")
        .changed();
    assertRebuilt(2, subnet);
  }

  @Test
  void putsTheOldBridgeBackWhenDockerRejectsTheNewOne() {
    String old = Truth.subnet(truth.gwbridge(2));
    gwbridge(
            2,
            "subnet: '"
                + subnet
                + "', driver_options: {'com.docker.network.bridge.enable_icc': 'perhaps'}")
        .failed("rolled_back", "perhaps", "back in service");
    assertRebuilt(2, old);
  }

  @Test
  void aRunKilledWithTheBridgeDeletedIsFinishedWithTheSettingsThatWereKept() throws IOException {
    String old = Truth.subnet(truth.gwbridge(2));
    try (Wiretap tap = new Wiretap(lab, 2)) {
      String settings = "driver_options: {note: 'x'}, docker_host: '" + tap.host() + "'";
      tap.kill(
          lab,
          2,
          "swarm_gwbridge",
          request(lab, 2, 1, settings),
          Moment.AFTER,
          "DELETE /networks/",
          1);
      gwbridge(2, settings).changed();
    }
    assertRebuilt(2, old);
  }

  @Test
  void clearsAGhostIngress() {
    truth.removeServices();
    truth.haunt(2);
    assertThat(gwbridge(2, "").changed().json().path("reasons").toString()).contains("ghost");
    assertThat(truth.ingresses(2)).isEmpty();
    lab.engine(1, "swarm_ingress", "{}").changed();
    lab.service("agent", "--mode global -p 8081:80");
    lab.service("web", "-p 8080:80");
  }
}
