package swarmwright.network;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import swarmwright.lab.Answer;
import swarmwright.lab.Lab;
import swarmwright.lab.Truth;

/**
 * move_default_pool relies on how a daemon treats its state file, which Docker does not promise.
 */
@Tag("matrix")
class DefaultPoolIT {
  @RegisterExtension static final Lab lab = new Lab(3, 1);

  private static final String RESERVED = "reserved_subnets: ['10.0.0.0/8', '172.16.0.0/12']";
  private static final String MOVE =
      RESERVED + ", pool: ['192.168.128.0/17'], move_default_pool: true";

  private static Answer renumber(int node, String settings) {
    return lab.engine(node, "swarm_renumber", lab.everyNode(settings).toString());
  }

  private static String findings(int node) {
    return lab.engine(node, "swarm_network_info", "{" + RESERVED + ", nodes: " + lab.hosts() + "}")
        .json()
        .path("findings")
        .toString();
  }

  private static Answer promote(int manager, int node) {
    return lab.engine(
        manager,
        "swarm_member",
        "{state: 'joined', role: 'manager', node_id: '" + lab.nodeId(node) + "'}");
  }

  /** Leaves {@code next}, the only other manager, as the leader. */
  private static void handOver(int leader, int next) {
    Lab.eventually(() -> lab.docker(next, "node demote " + lab.nodeId(leader)));
    Lab.eventually(
        () -> {
          assertThat(
                  lab.get(next, "/nodes/" + lab.nodeId(next))
                      .at("/ManagerStatus/Leader")
                      .asBoolean())
              .isTrue();
          assertThat(lab.get(leader, "/info").at("/Swarm/ControlAvailable").asBoolean()).isFalse();
          assertThat(lab.get(next, "/nodes").findValuesAsText("State")).containsOnly("ready");
        });
  }

  private static void assertNextOverlay(int manager, String start) {
    String id = lab.docker(manager, "network create -d overlay later");
    Lab.eventually(
        () -> assertThat(Truth.subnet(lab.get(manager, "/networks/" + id))).startsWith(start));
    lab.docker(manager, "network rm later");
  }

  @Test
  void thePoolOutlastsAPromotionAChangeOfLeaderAndAJoinAndIsReversed() {
    Answer moved = renumber(1, MOVE).changed();
    assertNextOverlay(1, "192.168.1");
    assertThat(findings(1)).doesNotContain("pool");
    renumber(1, MOVE).unchanged();

    promote(1, 2).changed();
    handOver(1, 2);
    assertNextOverlay(2, "192.168.1");

    String old = lab.nodeId(3);
    lab.docker(3, "swarm leave");
    lab.docker(2, "node rm --force " + old);
    lab.engine(3, "swarm_member", "{state: 'joined', manager_host: '" + lab.host(2) + "'}")
        .changed();
    assertThat(findings(2)).contains("swarm_pool_drift", "If n3 is promoted");
    promote(2, 3).refused("at_risk", "n3 would bring the old one back");

    // Past the refusal, the finding comes true.
    lab.docker(2, "node promote n3");
    Lab.eventually(() -> lab.docker(3, "node ls"));
    handOver(2, 3);
    assertNextOverlay(3, "10.0.");
    assertThat(renumber(3, MOVE).changed().json().path("plan").findValuesAsText("kind"))
        .containsOnlyOnce("restart_daemon");
    assertNextOverlay(3, "192.168.1");
    assertThat(findings(3)).doesNotContain("pool");

    promote(3, 1).changed();
    handOver(3, 1);
    renumber(1, "apply_plan: " + moved.json().path("way_back")).changed();
    assertNextOverlay(1, "10.0.");
    assertThat(lab.docker(1, "config ls -q")).isEmpty();
  }
}
