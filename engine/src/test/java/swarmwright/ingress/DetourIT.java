package swarmwright.ingress;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import swarmwright.lab.Answer;
import swarmwright.lab.Exec;
import swarmwright.lab.Lab;
import swarmwright.lab.Truth;

/** A detour on real daemons. The Molecule scenario traffic sends requests through the mesh. */
class DetourIT {
  @RegisterExtension static final Lab lab = new Lab(2, 1);

  private final Truth truth = new Truth(lab);

  @AfterEach
  void clear() {
    truth.removeServices();
  }

  private void assertNothingIsLeft() {
    for (int node = 1; node <= lab.size(); node++) {
      assertThat(lab.run("shell", "" + node, "iptables-save"))
          .contains("DOCKER-USER")
          .doesNotContain("SWARMWRIGHT");
      for (String list : List.of("/images/json", "/containers/json?all=1", "/networks")) {
        assertThat(lab.get(node, list).toString()).doesNotContain("swarmwright.detour");
      }
    }
  }

  @Test
  void aFirewallRuleThatWouldLoseItsEffectRefusesItAndOneThatKeepsItDoesNot() {
    lab.docker(1, "network create -d overlay back");
    lab.service("web", "--network back -p 8080:80 -p 8053:53/udp");
    lab.docker(1, "node update --availability drain n2");
    truth.awaitRunning(1);
    String request = "{subnet: '10.40.0.0/24', strategy: 'detour', nodes: " + lab.hosts() + "}";
    JsonNode before = truth.state();
    Set<String> tasks = truth.runningTaskIds();

    lab.run(
        "shell",
        "2",
        "iptables",
        "-I",
        "DOCKER-USER",
        "-o",
        "docker_gwbridge",
        "-s",
        "192.0.2.1",
        "-j",
        "DROP");
    lab.engine(1, "swarm_ingress", request)
        .failed("detour_unusable", "on n2", "-o docker_gwbridge", "no service was touched");
    assertThat(truth.runningTaskIds()).isEqualTo(tasks);
    assertThat(truth.state()).isEqualTo(before);
    assertNothingIsLeft();

    lab.run("shell", "2", "iptables", "-R", "DOCKER-USER", "1", "-s", "192.0.2.1", "-j", "DROP");
    Exec.Started run = lab.start(1, "swarm_ingress", request, false);
    Lab.eventually(
        () ->
            assertThat(lab.run("shell", "2", "iptables-save"))
                .contains(
                    "-A FORWARD -j DOCKER-USER\n-A FORWARD -j SWARMWRIGHT-DETOUR\n",
                    "--dport 8053 -j DNAT --to-destination 198.18.0.1"));
    Answer.of(run.await()).changed();
    truth.assertMoved("10.40.0.0/24", before, 1);
    assertNothingIsLeft();
    lab.docker(1, "node update --availability active n2");
  }

  /** With dnsrr the names lead to tasks, which needs no IPVS. */
  @Test
  void aServiceReachesItsPeerByAliasThroughoutAnOverlaysReplacement() {
    lab.docker(1, "network create -d overlay --subnet 10.60.0.0/24 shop");
    lab.service("db", "--endpoint-mode dnsrr --network name=shop,alias=store");
    truth.awaitRunning(1);
    lab.run(
        "docker",
        "1",
        "service",
        "create",
        "-d",
        "--no-resolve-image",
        "--stop-grace-period",
        "0s",
        "--name",
        "api",
        "--network",
        "shop",
        "--endpoint-mode",
        "dnsrr",
        "--health-cmd",
        "wget -qO /dev/null http://store/",
        "--health-interval",
        "1s",
        "--health-retries",
        "5",
        lab.image(),
        "sleep",
        "1000");
    truth.awaitRunning(2);
    Instant since = Instant.now();

    lab.engine(
            1,
            "docker_network",
            "{name: 'shop', ipam_config: [{subnet: '10.61.0.0/24'}], strategy: 'detour'}")
        .changed();

    String events = "";
    for (int node = 1; node <= lab.size(); node++) {
      events +=
          lab.docker(
                  node,
                  "events --since "
                      + since
                      + " --until 0s --filter event=health_status --format {{.Action}}")
              + "\n";
    }
    assertThat(events.lines().filter(line -> !line.isEmpty()))
        .hasSize(4)
        .containsOnly("health_status: healthy");
    assertThat(Truth.subnet(lab.get(1, "/networks/shop"))).isEqualTo("10.61.0.0/24");
    assertNothingIsLeft();
  }
}
