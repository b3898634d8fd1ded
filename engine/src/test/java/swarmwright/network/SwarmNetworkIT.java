package swarmwright.network;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import swarmwright.lab.Answer;
import swarmwright.lab.Lab;
import swarmwright.lab.TestJson;
import swarmwright.lab.Wiretap;

/** docker_network on the networks of a swarm. */
class SwarmNetworkIT {
  @RegisterExtension static final Lab lab = new Lab(2, 1);

  private static Answer network(String args) {
    return lab.engine(1, "docker_network", args);
  }

  private static JsonNode inspect(int node, String name) {
    return lab.get(node, "/networks/" + name);
  }

  private static String id(String name) {
    return inspect(1, name).path("Id").asText();
  }

  /** With the network gone, only the journal says what it was. */
  private static void killOnceRemovedAndRepeat(int node, String options) throws IOException {
    try (Wiretap tap = new Wiretap(lab, node)) {
      String task = "{" + options + ", docker_host: '" + tap.host() + "'}";
      tap.kill(lab, node, "docker_network", task, Wiretap.Moment.AFTER, "DELETE /networks/", 1);
      assertThat(lab.docker(1, "config ls")).contains("swarmwright-journal");
      lab.engine(node, "docker_network", task).changed();
    }
    assertThat(lab.docker(1, "config ls -q")).isEmpty();
  }

  private static void assertMeshOnEveryNode(String subnet) {
    Lab.eventually(
        () -> {
          for (int node = 1; node <= lab.size(); node++) {
            JsonNode ingress = inspect(node, "ingress");
            assertThat(ingress.path("Ingress").asBoolean()).isTrue();
            assertThat(ingress.path("Driver").asText()).isEqualTo("overlay");
            assertThat(ingress.at("/Containers/ingress-sbox/IPv4Address").asText())
                .startsWith(subnet);
          }
        });
  }

  @Test
  void ingressStaysIngressUntilATaskSaysOtherwise() {
    String misplaced = "{name: 'ingress', driver: 'overlay', driver_options: {ingress: true}}";
    assertThat(network(misplaced).unchanged().warnings()).contains("ingress: true");
    network("{name: 'ingress', driver: 'bridge'}").refused("invalid_setting", "ingress: false");
    network("{name: 'second', ingress: true}").refused("ingress_exists", "swarm_ingress");

    network("{name: 'ingress', ipam_config: [{subnet: '10.90.0.0/24'}]}").changed();
    assertMeshOnEveryNode("10.90.0.");

    network("{name: 'ingress', ingress: false}").changed();
    assertThat(inspect(1, "ingress").path("Ingress").asBoolean(true)).isFalse();
    assertThat(inspect(1, "ingress").path("Driver").asText()).isEqualTo("overlay");

    network(misplaced).changed();
    assertMeshOnEveryNode("10.");
  }

  @Test
  void anOverlayUnderServicesIsRefusedOrMigratedWithItsAliases() {
    String before =
        lab.docker(1, "network create -d overlay --attachable --subnet 10.91.0.0/24 shop");
    lab.service("cart", "--network name=shop,alias=basket --constraint node.role==manager");
    lab.service("idle", "--network shop --replicas 0");
    Lab.eventually(() -> assertThat(lab.docker(1, "ps")).contains("cart.1"));
    lab.docker(1, "create --name visitor IMAGE sleep 999");

    network("{name: 'shop', connected: ['visitor']}").changed();
    assertThat(inspect(1, "shop").path("Containers").toString()).contains("cart.1", "lb-shop");
    String move = "{name: 'shop', ipam_config: [{subnet: '10.92.0.0/24'}]";
    network(move + "}").refused("network_in_use", "cart", "idle", "strategy");
    network("{name: 'shop', state: 'absent'}").refused("network_in_use", "cart", "idle");
    assertThat(id("shop")).isEqualTo(before);

    network(move + ", strategy: 'stop'}").changed();

    JsonNode attachment = lab.get(1, "/services/cart").at("/Spec/TaskTemplate/Networks/0");
    assertThat(attachment.path("Target").asText()).isEqualTo(id("shop")).isNotEqualTo(before);
    assertThat(attachment.path("Aliases")).isEqualTo(TestJson.parse("['basket']"));
    lab.docker(1, "start visitor");
    assertThat(inspect(1, "shop").path("Containers").toString())
        .contains("cart.1", "visitor", "10.92.0.");
  }

  @Test
  void anOverlayReplacementThatWasKilledIsFinishedByTheSameTask() throws IOException {
    lab.docker(1, "network create -d overlay --subnet 10.96.0.0/24 torn");
    lab.service("patient", "--network torn");
    Lab.eventually(
        () -> assertThat(lab.docker(1, "service ps patient")).containsPattern("Running +Running"));

    killOnceRemovedAndRepeat(1, "name: 'torn', labels: {round: 2}, strategy: 'stop'");

    assertThat(lab.docker(1, "network ls --filter label=round=2")).containsPattern("torn +overlay");
    assertThat(lab.get(1, "/services/patient").at("/Spec/TaskTemplate/Networks/0/Target").asText())
        .isEqualTo(id("torn"));
  }

  @Test
  void anIngressReplacementThatWasKilledIsFinishedByTheSameTask() throws IOException {
    killOnceRemovedAndRepeat(1, "name: 'ingress', ipam_config: [{subnet: '10.98.0.0/24'}]");
    assertMeshOnEveryNode("10.98.0.");
  }

  @Test
  void aRemovalWaitsForTheTasksOfAServiceThatHasJustGone() {
    lab.docker(1, "network create -d overlay brief");
    lab.docker(
        1,
        "service create -d --no-resolve-image --name slow --network brief --stop-grace-period 4s"
            + " --constraint node.role==manager IMAGE sleep 999");
    Lab.eventually(() -> assertThat(lab.docker(1, "ps")).contains("slow.1"));
    lab.docker(1, "service rm slow");

    network("{name: 'brief', state: 'absent'}").changed();

    assertThat(id("brief")).isEmpty();
    assertThat(lab.docker(1, "ps")).doesNotContain("slow.1");
  }

  @Test
  void aHolderOnAnotherNodeIsNamedAndALocalContainerIsCarriedOver() {
    String before =
        lab.docker(1, "network create -d overlay --attachable --subnet 10.93.0.0/24 held");
    lab.docker(
        1,
        "run -d --name near --network held --ip 10.93.0.50 --network-alias close IMAGE sleep 999");
    String far = lab.docker(2, "run -d --name far --network held IMAGE sleep 999");

    network("{name: 'held', force: true, wait_timeout: 1}")
        .refused("network_in_use", far.substring(0, 12), "(task ", "node n2");
    assertThat(id("held")).isEqualTo(before);
    lab.engine(2, "docker_network", "{name: 'held', state: 'absent'}").refused("not_a_manager");

    lab.docker(2, "rm -f far");
    network("{name: 'held', force: true}").changed();
    JsonNode near = lab.get(1, "/containers/near/json").at("/NetworkSettings/Networks/held");
    assertThat(near.path("NetworkID").asText()).isEqualTo(id("held")).isNotEqualTo(before);
    assertThat(near.path("IPAddress").asText()).isEqualTo("10.93.0.50");
    assertThat(near.path("Aliases").toString()).contains("close");
  }

  @Test
  void theGatewayBridgeIsRebuiltWithTheMeshAttachedEvenAfterAKill() throws IOException {
    String task =
        "name: 'docker_gwbridge', ipam_config: [{subnet: '10.97.0.0/24'}], allow_downtime: true,"
            + " restart_containers: true, state_dir: '"
            + lab.dir()
            + "/state', restart_command: "
            + lab.command("restart", "2").stream().collect(Collectors.joining("','", "['", "']"));
    lab.engine(2, "docker_network", "{name: 'docker_gwbridge', state: 'absent'}")
        .refused("invalid_setting", "a swarm needs it");
    lab.engine(2, "docker_network", "{" + task + "}").refused("manager_needed");

    task += ", manager_host: '" + lab.host(1) + "'";
    killOnceRemovedAndRepeat(2, task);

    assertThat(inspect(2, "docker_gwbridge").at("/Containers/ingress-sbox/IPv4Address").asText())
        .startsWith("10.97.0.");
    lab.engine(2, "docker_network", "{" + task + "}").unchanged();
  }

  @Test
  void anOverlayThatIsNotAllocatedIsAFailure() {
    String taken = "com.docker.network.driver.overlay.vxlanid_list";
    lab.docker(1, "network create -d overlay -o " + taken + "=7000 owner");
    lab.docker(1, "network create -d overlay --subnet 10.94.0.0/24 victim");
    String clash =
        "', driver: 'overlay', wait_timeout: 4, driver_options: {'" + taken + "': 7000}}";

    network("{name: 'fresh" + clash).refused("not_allocated", "fresh");
    assertThat(id("fresh")).isEmpty();

    network("{name: 'victim" + clash).failed("rolled_back", "did not allocate", "is back");
    assertThat(inspect(1, "victim").at("/IPAM/Config/0/Subnet").asText()).isEqualTo("10.94.0.0/24");
  }

  @Test
  void whatASwarmRewordsOrDropsIsNoDifference() {
    String task =
        "{name: 'plain', driver: 'overlay', scope: 'global', ipam_driver_options: {a: 'b'},"
            + " ipam_config: [{subnet: '10.95.0.0/24', aux_addresses: {router: '10.95.0.9'}}]}";
    assertThat(network(task).changed().warnings()).contains("aux_addresses");
    network(task).unchanged();
  }
}
