package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.on;
import static swarmwright.fake.FakeCli.port;
import static swarmwright.fake.FakeTruth.subnet;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import swarmwright.fake.FakeEngine;
import swarmwright.lab.Answer;

/** One plan for every network of a swarm. */
class RenumberTest extends OnAFakeSwarm {
  static final String RANGES =
      "reserved_subnets: ['10.0.0.0/16', '172.16.0.0/12'], pool: ['100.80.0.0/16']";
  private static final String MODULE = "swarm_renumber";
  private static final String STOP = "strategy: 'stop'";
  private static final String MTU = "/Options/com.docker.network.driver.mtu";
  private static final String CONFIG =
      "{\"proxies\":{\"https-proxy\":\"http://u:hunter2@proxy\"},\n\t\"debug\": true}";

  private Map<String, String> old;

  @BeforeEach
  void deploy() throws IOException {
    cli.overlay(
        "front",
        "10.0.1.0/24",
        "Labels: {'com.docker.stack.namespace': 'shop'}",
        "Options: {encrypted: ''}");
    cli.overlay("back", "10.0.2.0/24", "Attachable: true");
    cli.overlay("apart", "10.9.0.0/24");
    cli.service(
        "web",
        2,
        port(8080),
        "TaskTemplate: {Networks: [{Target: 'back', Aliases: ['www']}, {Target: 'apart'}, {Target:"
            + " 'front'}]}");
    cli.service("bystander", 2, on("apart"));
    cli.container(3, "guest", "back", "{Aliases: ['visitor']}");
    cli.bridge(2, "lan", "172.20.0.0/24");
    cli.container(2, "tool", "lan", "{Aliases: ['box']}");
    Files.writeString(swarm.node(2).daemonConfig(), CONFIG);
    old = truth.subnets();
    remember();
  }

  private Answer renumber(String... keys) {
    return engine.run(1, MODULE, args(keys));
  }

  private String saved(String key, String... keys) {
    return "apply_plan: " + engine.check(1, MODULE, args(keys)).changed().json().path(key);
  }

  private void assertCleared() {
    truth
        .subnets()
        .forEach(
            (name, subnet) ->
                assertThat(subnet)
                    .as(name)
                    .startsWith(name.equals("apart") ? "10.9.0.0/24" : "100.80."));
    assertThat(truth.subnets().keySet()).isEqualTo(old.keySet());
    assertIntact();
  }

  @Test
  void whatConflictsMovesWithOneRestartOfEachDaemonAndStaysOut() {
    String untouched = truth.overlay("apart").path("Id").asText();
    Answer answer = renumber(RANGES, STOP).changed();

    assertCleared();
    assertThat(truth.overlay("apart").path("Id").asText()).isEqualTo(untouched);
    assertThat(truth.overlay("front").path("Options").has("encrypted")).isTrue();
    assertThat(List.of(1, 2, 3)).allMatch(node -> swarm.node(node).restarts() == 1);
    assertThat(swarm.node(2).storedConfig().path("debug").asBoolean()).isTrue();
    assertThat(answer.toString()).doesNotContain("hunter2");
    assertThat(answer.json().path("to_update").toString()).contains("stack shop", "10.0.1.0/24");
    assertThat(answer.json().path("overview").toString()).contains("TO UPDATE", "stack shop");
    renumber(RANGES, STOP).unchanged();
    assertThat(
            engine
                .run(
                    1,
                    "swarm_network_info",
                    args(
                        "reserved_subnets: ['10.0.0.0/16', '172.16.0.0/12']",
                        "nodes: " + swarm.hosts()))
                .json()
                .path("findings"))
        .isEmpty();

    cli.send(1, "POST /networks/create", "{Name: 'later', Driver: 'overlay'}");
    cli.send(3, "POST /networks/create", "{Name: 'local'}");
    assertThat(subnet(truth.overlay("later"))).isEqualTo("10.1.0.0/24");
    assertThat(subnet(truth.network(3, "local"))).startsWith("100.80.");
  }

  @Test
  void theAuditNamesEachPoolThatCanHandOutAReservedAddress() {
    JsonNode findings =
        engine
            .run(
                1,
                "swarm_network_info",
                args(
                    "reserved_subnets: ['10.200.0.0/16', '192.168.7.0/24']",
                    "nodes: " + swarm.hosts()))
            .json()
            .path("findings");
    assertThat(findings.findValuesAsText("code")).containsExactly("pool_overlap", "pool_overlap");
    assertThat(findings.toString()).contains("10.0.0.0/8", "192.168.0.0/16", "n1, n2 and n3");
  }

  @ParameterizedTest
  @CsvSource({"stop, 1", "rolling, 2", "detour, 4"})
  void aServiceRestartsNoMoreOftenForThreeNetworksThanForOne(String strategy, int restarts) {
    Answer answer =
        renumber(
                "reserved_subnets: ['10.0.0.0/16'], pool: ['100.80.0.0/16']",
                "strategy: '" + strategy + "'")
            .changed();
    swarm.settle();
    assertThat(answer.json().path("plan").findValuesAsText("kind"))
        .filteredOn("remove_network"::equals)
        .hasSize(3);
    assertThat(swarm.workload("web").starts()).hasSize(2 + 2 * restarts);
    assertThat(answer.json().at("/saved_plan/briefing/services/0/restarts").asInt())
        .isEqualTo(restarts);
    assertThat(swarm.workload("bystander").starts()).hasSize(2);
    assertThat(swarm.node(2).restarts()).isZero();
    assertIntact();
  }

  @Test
  void aDetourSaysOneThingOfEachServiceThoughItLeavesSeveralNetworks() {
    cli.service("inner", 2, port(8081), on("front"));
    Answer answer = engine.check(1, MODULE, args(RANGES, "strategy: 'detour'")).changed();
    List<String> warnings =
        answer.json().path("warnings").valueStream().map(JsonNode::asText).toList();
    assertThat(warnings)
        .filteredOn(each -> each.contains("inner") && each.contains("is replaced"))
        .hasSize(1);
    assertThat(warnings).filteredOn(each -> each.contains("no health check")).hasSize(1);
  }

  @Test
  void theRoleMakesTheSamePlan() {
    JsonNode direct = engine.check(1, MODULE, args(RANGES, STOP)).json().at("/saved_plan/steps");
    Answer answer =
        engine
            .run(
                1,
                FakeEngine.ROLE,
                args(
                    "ingress: " + args(STOP),
                    "gwbridge: {restart_containers: true}",
                    "renumber: " + args(RANGES, STOP)))
            .changed();
    assertThat(answer.json().at("/saved_plan/steps")).isNotEmpty().isEqualTo(direct);
    assertThat(answer.progress()).doesNotContain("hunter2");
    assertCleared();
  }

  @Test
  void bridgesShrinkOnlyInAPoolThatCannotHoldThem() {
    assertThat(
            engine
                .check(1, MODULE, args(RANGES, STOP))
                .json()
                .at("/saved_plan/briefing/risks")
                .toString())
        .contains("docker0 shrinks from a /16 to a /21");
    renumber(RANGES.replace("100.80.0.0/16", "100.80.0.0/14"), STOP).changed();
    truth
        .subnets()
        .forEach(
            (name, subnet) ->
                assertThat(subnet).as(name).endsWith(old.get(name).replaceFirst(".*/", "/")));
  }

  @Test
  void aPoolThatIsTooSmallIsRefusedWithTheArithmetic() {
    assertRefused(
        1,
        MODULE,
        args(RANGES.replace("100.80.0.0/16", "100.80.0.0/20"), STOP),
        "pool_too_small",
        "It has 4096 addresses",
        "This needs 7168",
        "a /21 for docker0",
        "a /24 for front");
  }

  @Test
  void aFixedAddressKeepsItsPlaceInTheNewSubnetAndIsListed() {
    cli.container(2, "db", "lan", "{IPAMConfig: {IPv4Address: '172.20.0.50'}}");
    cli.container(2, "far", "back", "{IPAMConfig: {IPv4Address: '10.0.2.77'}}");
    String toUpdate = renumber(RANGES, STOP).changed().json().path("to_update").toString();
    String db = subnet(truth.network(2, "lan")).replace("0/24", "50");
    assertThat(truth.container(2, "db").at("/NetworkSettings/Networks/lan/IPAddress").asText())
        .isEqualTo(db);
    assertThat(truth.container(2, "far").at("/NetworkSettings/Networks/back/IPAddress").asText())
        .isEqualTo(subnet(truth.overlay("back")).replace("0/24", "77"));
    assertThat(toUpdate).contains("Container db", db, "172.20.0.50", "Container far");
  }

  @Test
  void anMtuSetsEveryNetworkAndTheDefaultsAndMovesNoSubnet() {
    String back = saved("way_back", "mtu: 1400", STOP);
    renumber("mtu: 1400", STOP).changed();
    assertThat(truth.subnets()).isEqualTo(old);
    assertThat(truth.networks().values()).allMatch(network -> network.at(MTU).asInt() == 1400);
    assertThat(swarm.node(3).storedConfig().findValuesAsText("com.docker.network.driver.mtu"))
        .containsExactly("1400", "1400");
    assertIntact();
    renumber("mtu: 1400", STOP).unchanged();

    renumber(back).changed();
    assertThat(truth.networks().values()).allMatch(network -> network.at(MTU).asInt() == 1500);
    assertThat(swarm.node(3).storedConfig().has("default-network-opts")).isFalse();
    assertIntact();
  }

  @Test
  void theUsualMtuChangesNothing() {
    renumber("mtu: 1500", STOP).unchanged();
  }

  @Test
  void aNamedOverlayGoesWhereItIsToldAndKeepsWhatIsLeftOut() {
    renumber(RANGES, STOP, "networks: [{name: 'front', " + poolKey("10.77.0.0/22") + "}]")
        .changed();
    assertThat(subnet(truth.overlay("front"))).isEqualTo("10.77.0.0/22");
    assertThat(truth.overlay("front").at("/Labels/com.docker.stack.namespace").asText())
        .isEqualTo("shop");
    assertRefused(
        1, MODULE, args("networks: [{name: 'frnt'}]"), "invalid_setting", "Did you mean \"front\"");
  }

  @Test
  void aDaemonThatDoesNotStartGetsItsOldFileBackAndIsStarted() throws IOException {
    swarm.node(2).reject("bip");
    renumber(RANGES, STOP, "wait_timeout: 20")
        .failed("rolled_back", "old daemon.json back", "back in service");
    assertThat(Files.readString(swarm.node(2).daemonConfig())).isEqualTo(CONFIG);
    assertThat(subnet(truth.gwbridge(2))).isEqualTo(OLD_BRIDGE);
    assertIntact();
  }

  @Test
  void whatCannotBeEditedRestartedOrSeenIsRefusedFirst() throws IOException {
    assertRefused(1, MODULE, args(RANGES, STOP, "nodes: []"), "hosts_missing", "n2", "n3");
    assertRefused(
        1,
        MODULE,
        args(RANGES, STOP, "restart_command: ['true']"),
        "restart_command_unusable",
        "{hostname}");
    assertRefused(1, MODULE, args(RANGES), "network_in_use", "web");
    Files.writeString(swarm.node(2).daemonConfig(), "{\"password\": \"hunter2\",}");
    assertThat(
            assertRefused(1, MODULE, args(RANGES, STOP), "daemon_config_unusable", "n2/daemon.json")
                .toString())
        .doesNotContain("hunter2");
  }

  @Test
  void aSavedPlanOutlivesARestartedTaskAndItsWayBackReversesIt() {
    String plan = saved("saved_plan", RANGES, STOP);
    cli.editService("web", spec -> spec.withObjectProperty("TaskTemplate").put("ForceUpdate", 1));
    swarm.pass(Duration.ofSeconds(30));
    cli.editService("web", spec -> {});
    remember();
    String back = "apply_plan: " + renumber(plan).changed().json().path("way_back");
    assertCleared();
    renumber(plan).unchanged();

    renumber(back).changed();
    assertThat(truth.subnets()).isEqualTo(old);
    assertThat(swarm.get(1, "/services").findValuesAsText("ID"))
        .containsExactly("bystander", "web");
    assertIntact();
    renumber(back).unchanged();
  }

  @Test
  void aSavedPlanIsRefusedWithWhatDiffers() throws IOException {
    String plan = args(saved("saved_plan", RANGES, STOP));
    cli.service("late", 1, on("front"));
    assertRefused(1, MODULE, plan, "stale_plan", "late");
    cli.overlay("new", "10.0.9.0/24");
    assertRefused(1, MODULE, plan, "stale_plan", "Network new", "not in the plan");
    engine.run(2, "docker_network", args("name: 'lan'", poolKey("172.21.0.0/24"))).changed();
    Files.writeString(swarm.node(3).daemonConfig(), "{\"mtu\": 1300}");
    assertRefused(
        1,
        MODULE,
        plan,
        "stale_plan",
        "was 172.20.0.0/24, and is now 172.21.0.0/24",
        "daemon.json of n3");
    assertThat(engine.run(1, MODULE, plan.replace("\"format\":1", "\"format\":2")).msg())
        .contains("format 1");
  }

  @Test
  void autoKeepsAGoodSubnetAndReplacesOneThatConflictsOrIsFull() {
    String pool = "pool: ['100.80.0.0/16']";
    engine.run(1, "swarm_ingress", args(subnetKey("auto"), pool, STOP)).unchanged();
    assertRefused(
        1,
        "swarm_ingress",
        args(subnetKey("auto"), "reserved_subnets: ['10.0.0.0/24']", STOP),
        "pool_too_small",
        "Set pool");
    engine
        .run(
            1,
            "swarm_ingress",
            args(subnetKey("auto"), "reserved_subnets: ['10.0.0.0/24']", pool, STOP))
        .changed();
    assertThat(ingressSubnet()).isEqualTo("100.80.0.0/24");

    cli.overlay("small", "10.70.0.0/29");
    cli.service("crowd", 2, on("small"));
    String grow = args("name: 'small'", poolKey("auto"), pool, STOP);
    assertThat(engine.run(1, "docker_network", grow).changed().json().at("/diff/before").toString())
        .contains("10.70.0.0/29");
    assertThat(subnet(truth.overlay("small"))).isEqualTo("100.80.1.0/27");
    engine.run(1, "docker_network", grow).unchanged();

    String bridge =
        args(
            subnetKey("auto"),
            "reserved_subnets: ['172.18.0.0/16']",
            pool,
            managerKey(1),
            "restart_containers: true");
    engine.run(2, "swarm_gwbridge", bridge).changed();
    assertThat(subnet(truth.gwbridge(2))).isEqualTo("100.80.8.0/21");
    engine.run(2, "swarm_gwbridge", bridge).unchanged();
  }
}
