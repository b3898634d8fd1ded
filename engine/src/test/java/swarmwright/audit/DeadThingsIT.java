package swarmwright.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.lab.Lab.eventually;

import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import swarmwright.lab.Lab;
import swarmwright.lab.Truth;

/**
 * What dead nodes and containers leave behind: the audit names it, and swarm_prune removes only
 * that.
 */
@Tag("matrix")
class DeadThingsIT {
  @RegisterExtension static final Lab lab = new Lab(3, 1);

  private final Truth truth = new Truth(lab);

  /** A node goes Down after three missed heartbeats. */
  @BeforeAll
  static void quickenHeartbeats() {
    lab.docker(1, "swarm update --dispatcher-heartbeat 2s");
  }

  @Test
  void prunesAnEndpointOnlyOnceItsContainerIsProvedGone() {
    lab.docker(2, "network create shop");
    for (String name : List.of("alive", "gone", "reborn")) {
      lab.docker(2, "run -d --network shop --name " + name + " IMAGE sleep 1000");
    }
    removeLeavingEndpoints("gone reborn");
    lab.docker(2, "create --network shop --name reborn IMAGE sleep 1000");
    Findings found = Findings.now(lab).only("stale_endpoint", "gone", "shop", "n2", "swarm_prune");
    assertThat(found.named("networks", "shop").findValuesAsText("kind"))
        .containsExactlyInAnyOrder("standalone", "stale", "stale");

    assertThat(lab.check(2, "swarm_prune", "{}").changed().json().at("/plan/0/step").asText())
        .contains("gone", "its container is gone");
    assertThat(endpoints("shop")).hasSize(3);
    assertThat(lab.engine(2, "swarm_prune", "{targets: 'endpoints'}").changed().warnings())
        .contains("reborn");
    assertThat(endpoints("shop")).containsExactlyInAnyOrder("alive", "reborn");

    lab.docker(2, "rename reborn renamed");
    lab.engine(1, "swarm_prune", "{targets: 'endpoints', nodes: " + lab.hosts() + "}").changed();
    assertThat(endpoints("shop")).containsExactly("alive");
    truth.assertMeshed();
    Findings.assertNone(lab);
    lab.engine(2, "swarm_prune", "{targets: 'nodes'}").refused("not_a_manager");
  }

  @Test
  void removingANetworkClearsTheEndpointsThatHaveNoContainer() {
    lab.docker(2, "network create derelict");
    lab.docker(2, "run -d --network derelict --name lost IMAGE sleep 1000");
    removeLeavingEndpoints("lost");
    assertThat(lab.attempt("docker", "2", "network", "rm", "derelict").err())
        .contains("active endpoints");

    lab.engine(2, "docker_network", "{name: 'derelict', state: 'absent'}").changed();

    assertThat(lab.docker(2, "network ls")).doesNotContain("derelict");
  }

  @Test
  void prunesDownTwinsByIdAndNeverTheLiveNode() {
    lab.docker(1, "node promote n3");
    eventually(
        () -> assertThat(lab.get(3, "/info").at("/Swarm/ControlAvailable").asBoolean()).isTrue());
    lab.engine(2, "swarm_member", "{manager_host: '" + lab.host(1) + "', role: 'manager'}")
        .changed();
    String twin = lab.nodeId(3);
    // A manager may take longer to stop than Docker waits for it.
    eventually(
        () -> {
          lab.attempt("docker", "3", "swarm", "leave", "--force");
          assertThat(lab.get(3, "/info").at("/Swarm/LocalNodeState").asText())
              .isEqualTo("inactive");
        });
    eventually(
        () ->
            assertThat(lab.get(1, "/nodes/" + twin).at("/Status/State").asText())
                .isEqualTo("down"));
    Findings.now(lab).has("node_down", twin).has("missing_node", "n3", "inactive");
    eventually(
        () ->
            assertThat(lab.get(1, "/nodes/" + twin).at("/ManagerStatus/Reachability").asText())
                .isEqualTo("unreachable"));
    lab.engine(3, "swarm_member", "{manager_host: '" + lab.host(1) + "'}").changed();
    Findings.now(lab).only("down_twin", twin, lab.nodeId(3), "swarm_prune");

    assertThat(lab.engine(1, "swarm_prune", "{}").unchanged().json().at("/kept/0/reason").asText())
        .contains("min_age is 86400");
    assertThat(
            lab.check(1, "swarm_prune", "{min_age: 1}")
                .changed()
                .json()
                .path("removed")
                .findValuesAsText("id"))
        .containsExactly(twin);
    assertThat(lab.docker(1, "node ls -q")).contains(twin);
    lab.engine(1, "swarm_prune", "{min_age: 1}").changed();
    assertThat(lab.docker(1, "node ls -q").lines())
        .containsExactlyInAnyOrder(lab.nodeId(1), lab.nodeId(2), lab.nodeId(3));
    Findings.assertNone(lab);
    lab.engine(2, "swarm_member", "{manager_host: '" + lab.host(1) + "', role: 'worker'}")
        .changed();
  }

  @Test
  void namesBackendsThatStillGetTrafficAndTheAddressThatTheyNoLongerOwn() {
    lab.docker(1, "network create -d overlay --attachable app");
    lab.service("web", "--mode global --network app");
    truth.awaitRunning(3);
    String task = lab.docker(3, "ps --format {{.Names}} --filter name=^web[.]");
    String address =
        lab.get(3, "/containers/" + task + "/json")
            .at("/NetworkSettings/Networks/app/IPAddress")
            .asText();

    // Cut off from the managers, n3 keeps its task running and announced.
    String block = " OUTPUT -p tcp --dport 2377 -j DROP";
    lab.exec(3, "iptables -I" + block);
    eventually(
        () ->
            assertThat(lab.get(1, "/nodes/" + lab.nodeId(3)).at("/Status/State").asText())
                .isEqualTo("down"));
    Findings.now(lab).has("dead_backend", task, address, "198.18.0.3", "n1");

    lab.engine(1, "swarm_prune", "{min_age: 0, targets: 'nodes'}").changed();
    eventually(() -> lab.docker(1, "run -d --network app --ip " + address + " IMAGE sleep 1000"));
    Findings.now(lab).has("duplicate_address", address, task);

    lab.engine(3, "swarm_member", "{state: 'left'}").changed();
    lab.exec(3, "iptables -D" + block);
    lab.engine(3, "swarm_member", "{manager_host: '" + lab.host(1) + "'}").changed();
    eventually(() -> Findings.assertNone(lab));
    lab.docker(1, "service rm web");
  }

  private static List<String> endpoints(String network) {
    return lab.get(2, "/networks/" + network).path("Containers").findValuesAsText("Name");
  }

  /**
   * While its database cannot be written, as on a full disk, a daemon fails to delete endpoints.
   */
  private static void removeLeavingEndpoints(String containers) {
    limitFileSize("12000");
    lab.docker(2, "rm -f " + containers);
    limitFileSize("unlimited");
  }

  private static void limitFileSize(String bytes) {
    lab.run(
        "shell",
        "2",
        "sh",
        "-c",
        "prlimit --fsize=" + bytes + ": --pid $(grep -lx dockerd /proc/[0-9]*/comm | cut -d/ -f3)");
  }
}
