package swarmwright.network;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import swarmwright.lab.Answer;
import swarmwright.lab.Lab;
import swarmwright.lab.TestJson;
import swarmwright.lab.Truth;
import swarmwright.platform.Time;

/**
 * What real daemons add, hide and do by themselves. The tests leave nothing behind for each other.
 */
@Tag("matrix")
class UntidyIT {
  @RegisterExtension static final Lab lab = new Lab(2, 1);

  private final Truth truth = new Truth(lab);

  private static Answer network(int node, String args) {
    return lab.engine(node, "docker_network", args);
  }

  private static double api() {
    return lab.get(1, "/version").path("ApiVersion").asDouble();
  }

  private static Answer bridge(String settings) {
    ObjectNode args =
        TestJson.object("{" + settings + "}")
            .put("state_dir", lab.dir() + "/state")
            .put("manager_host", lab.host(1));
    lab.command("restart", "2").forEach(args.putArray("restart_command")::add);
    return lab.engine(2, "swarm_gwbridge", args.toString());
  }

  @Test
  void tasksThatNoNodeCanTakeStartByThemselvesOnceOneCan() {
    lab.docker(1, "node update --label-add disk=fast n1");
    lab.service(
        "picky",
        "-p 8085:80 --replicas 3 --replicas-max-per-node 1 --constraint node.labels.disk==fast");
    lab.service(
        "eager",
        "-p 8086:80 --replicas 2 --update-order start-first --constraint node.labels.zone==b");
    truth.awaitRunning(1);
    JsonNode before = truth.state();
    for (int run = 0; run < 2; run++) {
      assertThat(
              lab.engine(1, "swarm_ingress", "{force: true, strategy: 'stop'}")
                  .changed()
                  .warnings())
          .contains("eager", "picky", "starts by itself")
          .doesNotContain("--force", "service rollback");
      assertThat(truth.state()).isEqualTo(before);
    }
    // The scheduler forgets a task only when it has tried it once more in vain.
    lab.docker(1, "node update --label-add disk=slow n2");
    Time.SYSTEM.sleep(Duration.ofSeconds(1));
    lab.docker(1, "node update --label-add disk=fast --label-add zone=b n2");
    truth.awaitRunning(4);
    truth.removeServices();
    lab.docker(1, "node update --label-rm disk n1");
    lab.docker(1, "node update --label-rm disk --label-rm zone n2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"stop", "rolling"})
  void servicesThatNoNodeHasRoomForDoNotHoldUpTheOthers(String strategy) {
    lab.service("web", "-p 8084:80");
    lab.service("huge", "-p 8085:80 --replicas 3 --reserve-memory 900g");
    lab.service("agent", "-p 8086:80 --mode global --reserve-memory 900g");
    truth.awaitRunning(1);
    JsonNode before = truth.state();
    try {
      lab.engine(
              1, "swarm_ingress", "{force: true, wait_timeout: 30, strategy: '" + strategy + "'}")
          .changed();
      assertThat(truth.state()).isEqualTo(before);
    } finally {
      truth.removeServices();
    }
  }

  @Test
  void aDatabaseOnTheBusiestNodeKeepsItsData() {
    lab.docker(1, "node update --availability pause n1");
    lab.service("db", "-p 5432:80 --mount src=data,dst=/data");
    lab.service("ballast", "--replicas 2 --constraint node.role==worker");
    truth.awaitRunning(3);
    lab.docker(1, "node update --availability active n1");
    lab.docker(2, "run --rm -v data:/data IMAGE touch /data/record");
    JsonNode before = truth.state();

    for (Supplier<Answer> work :
        List.<Supplier<Answer>>of(
            () -> lab.engine(1, "swarm_ingress", "{force: true, strategy: 'stop'}"),
            () -> lab.engine(1, "swarm_ingress", "{force: true, strategy: 'rolling'}"),
            () -> bridge("force: true, allow_downtime: true"))) {
      assertThat(work.get().changed().verdicts()).contains("carried move:db");
      assertThat(lab.docker(2, "exec " + lab.docker(2, "ps -q -f name=^db[.]") + " ls /data"))
          .isEqualTo("record");
      assertThat(truth.state()).isEqualTo(before);
    }
    assertThat(lab.docker(1, "volume ls -q")).isEmpty();
    truth.removeServices();
  }

  @Test
  void aBridgeWithTheDaemonsDefaultsOrALinkLocalSubnetIsHealthy() throws IOException {
    Assumptions.assumeTrue(api() >= 1.43, "default-network-opts came with Docker 24");
    Path config = lab.dir().resolve("n2/etc/daemon.json");
    Files.writeString(
        config,
        "{\"default-network-opts\": {\"bridge\": {\"com.docker.network.driver.mtu\": \"1400\"}}}");
    lab.run("restart", "2");
    truth.awaitRunning(0);
    bridge("subnet: '10.45.0.0/24'").changed();
    bridge("subnet: '10.45.0.0/24'").unchanged();

    lab.docker(2, "network disconnect -f docker_gwbridge gateway_ingress-sbox");
    lab.docker(2, "network rm docker_gwbridge");
    lab.docker(
        2,
        "network create --subnet 169.254.8.0/24 -o com.docker.network.bridge.name=docker_gwbridge"
            + " docker_gwbridge");
    Files.delete(config);
    lab.run("restart", "2");
    truth.awaitRunning(0);
    bridge("").unchanged();
  }

  @Test
  void whatDockerHidesOrFillsInIsNoDifference() {
    List<String> tasks =
        new ArrayList<>(
            List.of(
                "{name: 'template', config_only: true, ipam_config: [{subnet: '10.63.0.0/24'}]}",
                "{name: 'six', driver_options: {'com.docker.network.enable_ipv6': true},"
                    + " ipam_config: [{subnet: 'fd00:6::/64'}]}"));
    if (api() >= 1.52) {
      tasks.add("{name: 'any', ipam_config: [{subnet: '0.0.0.0/24'}]}");
    }
    for (String task : tasks) {
      network(1, task).changed();
      network(1, task).unchanged();
    }
  }

  @Test
  void anOverlayThatWasNeverAllocatedIsFoundRefusedAndRepaired() {
    lab.docker(1, "network create -d overlay --subnet " + truth.ingressSubnet() + " clash");
    assertThat(
            lab.engine(1, "swarm_network_info", "{settle_time: 0}")
                .json()
                .path("findings")
                .findValuesAsText("code"))
        .contains("unallocated_network");
    lab.engine(1, "swarm_ingress", "{mtu: 1400, strategy: 'stop'}")
        .refused("not_allocated", "clash");
    network(1, "{name: 'clash', ipam_config: [{subnet: '10.64.0.0/24'}]}").changed();
    assertThat(Truth.subnet(lab.get(1, "/networks/clash"))).isEqualTo("10.64.0.0/24");
  }

  @Test
  void aWorkersContainerJoinsAnOverlayThatTheWorkerCannotSee() {
    lab.docker(1, "network create -d overlay --attachable shared");
    lab.docker(2, "run -d --name toolbox IMAGE sleep 999");
    lab.docker(2, "run -d --name second IMAGE sleep 999");
    String task = "{name: 'shared', connected: ['toolbox', 'second'], appends: true}";
    network(2, task).changed();
    network(2, task).unchanged();
    assertThat(lab.docker(2, "network inspect shared")).contains("overlay", "toolbox", "second");
    network(2, "{name: 'own', connected: ['toolbox']}").changed();
    assertThat(lab.docker(2, "network inspect own")).contains("bridge", "toolbox");
    lab.docker(2, "rm -f toolbox second");
  }

  @Test
  void anOverlayTooSmallForItsOnlyTaskGrowsUnderRolling() {
    lab.docker(1, "network create -d overlay --subnet 10.66.0.0/30 tiny");
    lab.service("stuck", "--network tiny");
    network(1, "{name: 'tiny', ipam_config: [{subnet: '10.66.0.0/24'}], strategy: 'rolling'}")
        .changed();
    truth.awaitRunning(1);
    truth.removeServices();
  }

  @Test
  void anIdleNodeIsVerifiedThroughTheManagersByATask() {
    JsonNode node = lab.engine(1, "swarm_ingress", "{force: true}").changed().json().at("/nodes/1");
    truth.assertMeshed();
    assertThat(node.path("evidence").asText()).contains("set up a task");
    assertThat(lab.docker(1, "service ls -q")).isEmpty();
  }

  @Test
  void anAddressThatTheSwarmPickedIsNotTakenForAFixedOne() {
    lab.docker(1, "network create -d overlay --attachable --subnet 10.67.0.0/24 roaming");
    lab.docker(1, "run -d --name nomad --network roaming IMAGE sleep 999");
    network(1, "{name: 'roaming', ipam_config: [{subnet: '10.68.0.0/24'}]}").changed();
    assertThat(lab.docker(1, "exec nomad ip -4 address")).contains("10.68.0.");
    lab.docker(1, "rm -f nomad");
  }
}
