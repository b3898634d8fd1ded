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
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import swarmwright.lab.Answer;
import swarmwright.lab.Lab;
import swarmwright.lab.Truth;
import swarmwright.lab.Wiretap;
import swarmwright.platform.Time;

/** The main job, with every kind of service. */
class IngressIT {
  @RegisterExtension static final Lab lab = new Lab(3, 1);

  private static final int TASKS = 8;

  private final Truth truth = new Truth(lab);

  @BeforeAll
  static void deploy() throws IOException {
    lab.service(
        "web",
        "--replicas 2 -p 8080:80 -p 8053:53/udp --cap-add NET_ADMIN --sysctl net.core.somaxconn=99"
            + " --group 7 --placement-pref spread=node.labels.zone --limit-memory 5G -e"
            + " PASSWORD=hunter2");
    lab.service("agent", "--mode global -p 8081:80");
    lab.service("parked", "--replicas 0 -p 80 -p 8082:80");
    lab.service("auto", "-p 80");
    lab.service("direct", "-p mode=host,published=8083,target=80 -p 8084:80");
    Path stack =
        Files.writeString(
            lab.dir().resolve("n1/stack.yml"),
            """
            version: "3.8"
            services:
              shop:
                image: %s
                command: httpd -f -h /www
                stop_grace_period: 0s
                ports: ["8085:80", "81"]
                deploy: {update_config: {delay: 10m, failure_action: rollback}}
            """
                .formatted(lab.image()));
    lab.docker(1, "stack deploy --resolve-image never -c " + stack + " site");
    new Truth(lab).awaitRunning(TASKS);
  }

  @Test
  void refusesByDefaultNamingEveryPublishingServiceAndTheOption() {
    lab.engine(1, "swarm_ingress", "{subnet: '10.60.0.0/24'}")
        .refused(
            "network_in_use", "agent, auto, direct, parked, site_shop and web", "strategy: stop");
  }

  @Test
  void stopRestartsEachTaskOnceAndKeepsEverySpecAndPort() {
    JsonNode before = truth.state();
    String request =
        "{subnet: ' 10.40.0.0/22 ', mtu: '1400', strategy: 'stop', gateway: null, nodes: '"
            + lab.host(2)
            + ", "
            + lab.host(1)
            + "'}";
    Set<String> tasks = truth.runningTaskIds();

    Answer check = lab.check(1, "swarm_ingress", request).changed();
    assertThat(truth.runningTaskIds()).isEqualTo(tasks);
    Instant start = Instant.now();
    Answer real = lab.engine(1, "swarm_ingress", request).changed();

    truth.assertMoved("10.40.0.0/22", before, TASKS);
    assertThat(real.json().path("plan")).isEqualTo(check.json().path("plan"));
    assertThat(real.json().path("diff")).isEqualTo(check.json().path("diff"));
    assertThat(real.json().at("/diff/after/mtu").asInt()).isEqualTo(1400);
    assertThat(real.json().path("plan").findValues("interrupts")).anyMatch(all -> all.size() == 6);
    assertThat(real.json().path("plan").findValuesAsText("kind")).contains("prove_paths");
    assertThat(real.json().path("nodes").findValuesAsText("verified"))
        .containsExactly("direct", "direct", "manager");
    assertThat(real.toString()).doesNotContain("hunter2");
    assertThat(real.progress()).contains("[1/");
    String container = lab.docker(1, "ps -q --filter name=agent");
    assertThat(lab.docker(1, "exec " + container + " ip link show eth0")).contains("mtu 1350");
    lab.engine(1, "swarm_ingress", request).unchanged();

    for (String service : List.of("web", "auto", "agent", "site_shop")) {
      lab.docker(1, "service rollback -d " + service);
    }
    Time.SYSTEM.sleep(Duration.ofSeconds(2));
    truth.assertMoved("10.40.0.0/22", before, TASKS);
    assertThat(lab.get(1, "/tasks"))
        .filteredOn(task -> Instant.parse(task.path("CreatedAt").asText()).isAfter(start))
        .hasSize(TASKS);
    Lab.eventually(
        () ->
            assertThat(lab.get(1, "/services").findValuesAsText("State"))
                .doesNotContain("rollback_started"));
  }

  @Test
  void putsTheOldNetworkAndTheServicesBackWhenTheNewOneIsNotAllocated() throws IOException {
    JsonNode before = truth.state();
    String subnet = truth.ingressSubnet();
    try (Wiretap tap = new Wiretap(lab, 1)) {
      tap.before(
          "POST /networks/create",
          () -> lab.docker(1, "network create -d overlay --subnet 10.61.0.0/24 squatter"));
      lab.engine(
              1,
              "swarm_ingress",
              "{subnet: '10.61.0.0/24', strategy: 'stop', docker_host: '" + tap.host() + "'}")
          .failed("rolled_back", "did not allocate", "Everything was put back", subnet);
    }
    truth.assertMoved(subnet, before, TASKS);
  }

  @Test
  void reportsEveryObstacleAtOnce() {
    lab.docker(1, "network create -d overlay --subnet 10.70.1.0/24 backend");
    lab.docker(3, "network create --subnet 10.70.2.0/24 legacy");
    lab.exec(1, "ip route add 10.70.3.0/24 dev eth0");
    lab.docker(
        1,
        "service create -d --no-resolve-image --name batch --mode replicated-job -p 8090:80 IMAGE"
            + " true");
    String request =
        "{subnet: '10.70.0.0/16', gateway: '10.9.0.1', mtu: 9, strategy: 'stop', reserved_subnets:"
            + " '10.70.4.0/24, 10.71.0.0/16', nodes: "
            + lab.hosts()
            + "}";

    Answer answer =
        lab.engine(1, "swarm_ingress", request)
            .refused(
                "invalid_mtu",
                "overlay network backend",
                "network legacy (10.70.2.0/24) on n3",
                "route 10.70.3.0/24 (eth0) on n1",
                "reserved subnet 10.70.4.0/24",
                "next free /16 is 10.72.0.0/16",
                "10.9.0.1",
                "job batch",
                "Nothing was changed");

    assertThat(lab.check(1, "swarm_ingress", request).json()).isEqualTo(answer.json());
    lab.docker(1, "service rm batch");
  }

  @Test
  void refusesASubnetThatIsTooSmallWithTheArithmetic() {
    lab.engine(1, "swarm_ingress", "{subnet: '10.62.0.0/28', strategy: 'stop'}")
        .refused(
            "subnet_too_small",
            "16 addresses",
            "3 for nodes + 6 for services + 8 for tasks",
            "/27");
  }

  @Test
  void refusesOnAWorkerAndStillNamesABadSubnet() {
    lab.engine(2, "swarm_ingress", "{subnet: '10.0.0.1/24'}")
        .refused("not_a_manager", "n2", "198.18.0.1:2377", "Did you mean 10.0.0.0/24?");
  }

  @Test
  void refusesToRemoveAnIngressThatServicesUse() {
    lab.engine(1, "swarm_ingress", "{state: 'absent', strategy: 'stop'}")
        .refused("network_in_use", "web");
  }
}
