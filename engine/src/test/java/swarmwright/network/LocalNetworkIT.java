package swarmwright.network;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import swarmwright.lab.Answer;
import swarmwright.lab.Lab;
import swarmwright.lab.TestJson;

/** docker_network and docker_networks on a daemon outside any swarm. */
class LocalNetworkIT {
  @RegisterExtension static final Lab lab = new Lab(1, 0);

  private static Answer network(String args) {
    return lab.engine(1, "docker_network", args);
  }

  private static Answer networks(String entries) {
    return lab.engine(1, "docker_networks", "{networks: [" + entries + "]}");
  }

  private static JsonNode inspect(String name) {
    return lab.get(1, "/networks/" + name);
  }

  private static String id(String name) {
    return inspect(name).path("Id").asText();
  }

  private static String start(String name, String flags) {
    return lab.docker(1, "run -d --name " + name + " " + flags + " IMAGE sleep 999");
  }

  private static JsonNode endpoint(String container, String network) {
    return lab.get(1, "/containers/" + container + "/json")
        .at("/NetworkSettings/Networks/" + network);
  }

  @Test
  void poolsAreComparedByMeaningAndInAnyOrder() {
    String v4 =
        "{subnet: ' 10.81.0.0/24 ', iprange: '10.81.0.128/25', aux_addresses: {router:"
            + " '10.81.0.9'}}";
    String create =
        "{name: 'pools', enable_ipv6: 'yes', ipam_config: ["
            + v4
            + ", {subnet: 'fd00:0001::/64', gateway: 'fd00:1::1'}]}";
    assertThat(lab.check(1, "docker_network", create).changed().json().get("network").isNull())
        .isTrue();
    assertThat(id("pools")).isEmpty();
    assertThat(network(create).changed().json().get("network")).isEqualTo(inspect("pools"));

    network(
            "{name: 'pools', ipam_config: [{subnet: 'FD00:1:0::/64', gateway: 'fd00:0001::1/64'}, "
                + v4
                + "]}")
        .unchanged();
  }

  @Test
  void containersKeepFixedAddressesAndAliasesOrTheChangeIsRefused() {
    lab.docker(1, "network create --subnet 10.82.0.0/24 --label old=1 fixed");
    start("any", "--network fixed");
    lab.docker(1, "network disconnect fixed any");
    start("db", "--network fixed --ip 10.82.0.2 --network-alias sql");
    lab.docker(1, "network connect fixed any");
    start("asleep", "--network fixed --ip 10.82.0.77");
    lab.docker(1, "stop -t 0 asleep");
    String before = id("fixed");

    network("{name: 'fixed', ipam_config: [{subnet: '10.83.0.0/24'}]}")
        .refused("address_does_not_fit", "db", "10.82.0.2", "asleep");
    assertThat(id("fixed")).isEqualTo(before);

    Answer answer = network("{name: 'fixed', labels: {tier: 2}}").changed();
    assertThat(answer.json().at("/diff/differences")).isEqualTo(TestJson.parse("['labels.tier']"));
    assertThat(answer.warnings()).contains("labels.old");
    assertThat(id("fixed")).isNotEqualTo(before);
    lab.docker(1, "start asleep");
    assertThat(endpoint("db", "fixed").path("IPAddress").asText()).isEqualTo("10.82.0.2");
    assertThat(endpoint("db", "fixed").path("Aliases").toString()).contains("sql");
    assertThat(endpoint("asleep", "fixed").path("IPAddress").asText()).isEqualTo("10.82.0.77");
    assertThat(endpoint("any", "fixed").path("NetworkID").asText()).isEqualTo(id("fixed"));
  }

  @Test
  void aFailedCreateBringsTheOldNetworkAndItsContainersBack() {
    lab.docker(1, "network create --subnet 10.84.0.0/24 --label keep=me back");
    start("guest", "--network back --ip 10.84.0.7");

    network("{name: 'back', driver_options: {'com.docker.network.bridge.enable_icc': 'perhaps'}}")
        .failed("rolled_back", "perhaps", "is back");

    assertThat(inspect("back").at("/Labels/keep").asText()).isEqualTo("me");
    assertThat(endpoint("guest", "back").path("IPAddress").asText()).isEqualTo("10.84.0.7");
  }

  @Test
  void everythingIsValidatedBeforeAnythingIsRemoved() {
    lab.docker(1, "network create --subnet 10.85.0.0/24 neighbour");
    String id = lab.docker(1, "network create safe");

    assertThat(
            network("{name: 'safe', ipam_config: [{subnet: '999.0.0.0/24'}]}")
                .refused("invalid_subnet")
                .msg())
        .isEqualTo("\"999.0.0.0/24\" is not a valid CIDR");
    network(
            "{name: 'safe', ipam_config: [{subnet: '10.85.0.0/16', gateway: '10.1.0.1'}],"
                + " driver_options: {'com.docker.network.driver.mtu': 'big'}}")
        .refused("invalid_gateway", "10.1.0.1", "network neighbour", "MTU");
    network("{name: 'safe', driver: 'brigde'}")
        .refused("invalid_setting", "Did you mean \"bridge\"");
    network("{name: 'safe', driver: 'overlay'}").refused("not_a_manager");
    network("{name: 'bridge', state: 'absent'}").refused("predefined_network");
    assertThat(id("safe")).isEqualTo(id);
  }

  @Test
  void aGatewayBridgeMadeBeforeAJoinHasDockersOwnOptions() {
    network(
            "{name: 'docker_gwbridge', ipam_config: [{subnet: '10.89.0.0/24'}], state_dir: '"
                + lab.dir()
                + "/state'}")
        .changed();
    assertThat(
            inspect("docker_gwbridge").at("/Options/com.docker.network.bridge.enable_icc").asText())
        .isEqualTo("false");

    network("{name: 'docker_gwbridge', state: 'absent'}").changed();
    assertThat(id("docker_gwbridge")).isEmpty();
  }

  @Test
  void aShortNameNeverMatchesAnId() {
    String id = lab.docker(1, "network create bystander");

    network("{name: '" + id.substring(0, 2) + "', state: 'absent'}").unchanged();

    assertThat(
            lab.engine(1, "docker_network_info", "{name: '" + id.substring(0, 12) + "'}")
                .unchanged()
                .json()
                .get("network"))
        .isEqualTo(inspect("bystander"));
  }

  @Test
  void theListOfContainersIsCanonicalByNameOrId() {
    String one = start("one", "");
    start("two", "");
    assertThat(network("{name: 'club', connected: 'one, two, nobody'}").changed().warnings())
        .contains("nobody");
    network("{name: 'club', containers: ['" + one.substring(0, 12) + "'], incremental: true}")
        .unchanged();
    network("{name: 'club', connected: ['" + one + "']}").changed();
    assertThat(inspect("club").path("Containers").findValuesAsText("Name")).containsExactly("one");

    network("{name: 'club', state: 'absent'}").changed();
    assertThat(id("club")).isEmpty();
  }

  @Test
  void aListIsCheckedAgainstItselfFirst() {
    networks(
            "{name: 'fine'}, {name: 'x', ipam_config: [{subnet: '10.86.0.0/16'}]}, {name: 'y',"
                + " ipam_config: [{subnet: '10.86.1.0/24'}]}, {name: 'fine', internal: true}")
        .refused("subnet_overlap", "network x", "network y", "fine is listed twice");
    assertThat(id("fine")).isEmpty();
  }

  @Test
  void aListIsAppliedInTheOrderThatItNeeds() {
    lab.docker(1, "network create --subnet 10.87.0.0/24 giver");
    String entries =
        "{name: 'user', driver: 'bridge', config_from: 'settings'}, {name: 'taker', ipam_config:"
            + " [{subnet: '10.87.0.0/24'}]}, {name: 'giver', state: 'absent'}, {name: 'settings',"
            + " config_only: true, ipam_config: [{subnet: '10.88.0.0/24'}]}";

    JsonNode results = networks(entries).changed().json().get("networks");

    assertThat(results.findValuesAsText("name"))
        .containsExactly("user", "taker", "giver", "settings");
    assertThat(inspect("user").at("/IPAM/Config/0/Subnet").asText()).isEqualTo("10.88.0.0/24");
    assertThat(inspect("taker").at("/IPAM/Config/0/Subnet").asText()).isEqualTo("10.87.0.0/24");
    networks(entries).unchanged();
    networks("{name: 'settings', state: 'absent'}, {name: 'user', state: 'absent'}").changed();
    assertThat(id("settings")).isEmpty();
  }
}
