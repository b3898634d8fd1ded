package swarmwright.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.lab.Lab.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import swarmwright.lab.Lab;
import swarmwright.lab.Truth;

/**
 * What the audit says of a healthy swarm, and of faults that leave the ingress network in place.
 */
class AuditIT {
  @RegisterExtension static final Lab lab = new Lab(2, 1);

  private final Truth truth = new Truth(lab);

  @Test
  void explainsEverythingOnAHealthySwarmAndFindsNothingAfterARollingUpdate() {
    lab.docker(1, "network create -d overlay --attachable --subnet 10.50.0.0/24 app");
    lab.service(
        "web",
        "--mode global --network app -p 8080:80 --update-monitor 0s --update-order start-first");
    lab.docker(2, "run -d --name plain --network app IMAGE sleep 1000");
    lab.docker(2, "create --name own --label system=true IMAGE true");
    String image =
        lab.run(
            "docker", "2", "commit", "--change", "LABEL io.rancher.container.system=true", "plain");
    lab.docker(2, "run -d --name agent " + image + " sleep 1000");
    truth.awaitRunning(2);

    Findings all = Findings.of(lab, "expected_nodes: 'n1, 198.18.0.2'");
    assertThat(all.codes()).isEmpty();
    assertThat(all.answer().warnings().contains("IPVS"))
        .isEqualTo(!Files.exists(Path.of("/proc/net/ip_vs")));
    assertThat(all.named("networks", "ingress").findValuesAsText("kind"))
        .containsExactlyInAnyOrder("ingress_sandbox", "ingress_sandbox", "task", "task");
    assertThat(all.named("networks", "docker_gwbridge").findValuesAsText("kind"))
        .containsExactly("gateway", "gateway");
    JsonNode app = all.named("networks", "app");
    assertThat(app.findValuesAsText("kind"))
        .containsExactlyInAnyOrder("load_balancer", "load_balancer", "task", "task", "standalone");
    assertThat(app.path("held_by").toString())
        .contains("service web", "standalone container plain on n2");
    assertThat(app.at("/usage/0/used").asInt()).isEqualTo(3 + 2 + 1 + 3);
    assertThat(all.named("containers", "own").path("explanation").asText())
        .endsWith("system=true on the container");
    assertThat(all.named("containers", "agent").path("explanation").asText())
        .endsWith("system=true on its image");

    Findings worker = new Findings(lab.engine(2, "swarm_network_info", "{}").unchanged());
    assertThat(worker.codes()).isEmpty();
    assertThat(worker.named("networks", "app").findValuesAsText("explanation"))
        .contains("a task of service web");

    Set<String> old = truth.runningTaskIds();
    lab.docker(1, "service update -d --no-resolve-image --force web");
    Findings.assertNone(lab);
    eventually(
        () -> assertThat(truth.runningTaskIds()).hasSize(2).doesNotContainAnyElementsOf(old));
    Findings.assertNone(lab);
    lab.docker(2, "rm -f plain own agent");
    truth.removeServices();
    lab.docker(1, "network rm app");
  }

  @Test
  void namesEachSideOfAnOverlapUntilTheNetworkIsMoved() {
    lab.docker(1, "network create -d overlay --subnet 10.8.1.0/24 shop");
    lab.docker(2, "network create --subnet 10.8.1.128/25 legacy");
    lab.exec(1, "ip route add 10.8.0.0/16 dev eth0");
    Findings.of(lab, "settle_time: 0, reserved_subnets: '10.8.1.0/28'")
        .has("pool_overlap", "10.0.0.0/8", "10.8.1.0/28")
        .has("subnet_overlap", "shop", "route 10.8.0.0/16 (eth0) on n1")
        .has("subnet_overlap", "shop", "legacy", "on n2")
        .has("subnet_overlap", "shop", "reserved subnet 10.8.1.0/28");

    lab.engine(1, "docker_network", "{name: 'shop', ipam_config: [{subnet: '10.9.1.0/24'}]}")
        .changed();
    Findings.assertNone(lab);
    lab.exec(1, "ip route del 10.8.0.0/16");
    lab.docker(1, "network rm shop");
    lab.docker(2, "network rm legacy");
  }

  @Test
  void findsAnOverlayThatWasNeverAllocated() {
    lab.docker(1, "network create -d overlay --subnet 10.0.0.0/24 clash");
    Findings.now(lab).has("unallocated_network", "clash");
    lab.engine(1, "docker_network", "{name: 'clash', state: 'absent'}").changed();
    Findings.assertNone(lab);
  }

  @Test
  void namesAnExpectedNodeThatIsNoMember() {
    Findings.of(lab, "settle_time: 0, expected_nodes: ['n1', 'n2', 'n2', 'n5']")
        .only("missing_node", "n5")
        .has("missing_node", "n2");
  }

  @Test
  void takesTheSurveyOfANodeInPlaceOfItsDaemon() {
    lab.exec(2, "ip route add 10.0.0.0/16 dev eth0");
    JsonNode survey =
        lab.engine(2, "swarm_network_info", "{survey_only: true}").json().path("survey");
    lab.exec(2, "ip route del 10.0.0.0/16");
    new Findings(lab.engine(1, "swarm_network_info", "{surveys: [" + survey + "]}"))
        .only("subnet_overlap", "ingress", "on n2", "swarm_ingress");
    assertThat(lab.engine(1, "swarm_network_info", "{surveys: [{report: 1}]}").status())
        .isEqualTo(2);
  }
}
