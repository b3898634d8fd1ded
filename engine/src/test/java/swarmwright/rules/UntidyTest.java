package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.constraint;
import static swarmwright.fake.FakeCli.on;
import static swarmwright.fake.FakeCli.port;
import static swarmwright.fake.FakeTruth.subnet;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import swarmwright.lab.TestJson;

/** Swarms as they really are: half-made networks, sick services, and records that lie. */
class UntidyTest extends OnAFakeSwarm {
  private static final String MOVE = args(subnetKey(NEW_INGRESS), "strategy: 'stop'");
  private static final String SLOW =
      "TaskTemplate: {ContainerSpec: {StopGracePeriod: 60000000000}}";

  static Stream<String> changesThatFreeASubnet() {
    return Stream.of("name: 'ingress', driver_options: {a: 'b'}", "name: 'shop', labels: {a: 'b'}");
  }

  @ParameterizedTest
  @MethodSource("changesThatFreeASubnet")
  void anOverlayThatWasNeverAllocatedIsNamedBeforeItCanTakeTheSubnet(String task) {
    cli.overlay("shop", "10.60.0.0/24");
    cli.overlay("clash", OLD_INGRESS);
    assertRefused(1, "swarm_ingress", "{mtu: 1400, strategy: 'stop'}", "not_allocated", "clash");
    assertRefused(1, "docker_network", args(task), "not_allocated", "clash");
  }

  @Test
  void aTaskThatWouldNotComeBackFromADrainIsRefused() {
    cli.service("once", 3, "TaskTemplate: {RestartPolicy: {Condition: 'none'}}");
    assertRefused(
        2,
        "swarm_gwbridge",
        args(subnetKey(NEW_BRIDGE), managerKey(1)),
        "nowhere_to_run",
        "once",
        "restart condition none");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "ipam_config: [{subnet: '10.60.0.0/24', iprange: '10.60.0.5/28'}] | invalid_subnet",
        "ipam_config: [{subnet: 'fd00::/64', gateway: 'fe80::1'}], enable_ipv6: true |"
            + " invalid_gateway",
        "config_from: 'template', labels: {a: 'b'} | invalid_setting",
        "config_from: 'template', enable_ipv6: true | invalid_setting",
        "config_from: 'template', ipam_driver_options: {a: 'b'} | invalid_setting"
      })
  void whatDockerWouldRejectIsRefusedBeforeTheDelete(String settings, String code) {
    cli.bridge(1, "template", "10.63.0.0/24", "ConfigOnly: true");
    cli.bridge(1, "lan", "10.61.0.0/24");
    cli.overlay("shop", "10.62.0.0/24");
    assertRefused(1, "docker_network", args("name: 'lan'", settings), code);
    assertRefused(1, "docker_network", args("name: 'shop'", settings), code);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "ipam_config: [{subnet: '10.60.0.0/24', iprange: '10.60.0.5/28'}] | invalid_subnet",
        "ipam_config: [{subnet: '10.60.0.0/24'}, {subnet: '10.61.0.0/24'}] | invalid_setting",
        "internal: true | invalid_setting"
      })
  void theSameHoldsForTheGatewayBridge(String settings, String code) {
    assertRefused(
        2, "docker_network", args("name: 'docker_gwbridge'", managerKey(1), settings), code);
  }

  @Test
  void anApiThatIgnoresEnableIpv4IsRefused() {
    swarm.apiVersion = "1.47";
    cli.bridge(1, "lan", "10.61.0.0/24");
    assertRefused(
        1,
        "docker_network",
        "{name: 'lan', enable_ipv4: false, enable_ipv6: true}",
        "invalid_setting",
        "1.47");
  }

  @Test
  void aSubnetThatAnOldDockerStoredWithHostBitsIsMadeAgainWithoutThem() {
    cli.bridge(1, "lan", "10.61.0.5/24");
    engine.run(1, "docker_network", "{name: 'lan', labels: {a: 'b'}}").changed();
    assertThat(subnet(truth.network(1, "lan"))).isEqualTo("10.61.0.0/24");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aManagerThatJoinsAgainAsAWorkerAndIsPromotedTakesItsOldRecordOut(boolean byItsId) {
    displaceAManager();
    engine.run(3, "swarm_member", args("advertise_addr: '198.18.0.3'", managerKey(1))).changed();
    engine
        .run(
            byItsId ? 1 : 3,
            "swarm_member",
            args(
                "role: 'manager'",
                byItsId ? "node_id: '" + swarm.node(3).nodeId() + "'" : managerKey(1)))
        .changed();
    assertThat(truth.members()).containsExactly("n1", "n2", "n3");
  }

  @Test
  void aNameThatIsTakenOnTheOtherSideIsRefusedOrWarnedOf() {
    assertThat(engine.run(2, "docker_network", "{name: 'shared'}").changed().warnings())
        .contains("worker", "driver: bridge");
    assertThat(
            engine.run(2, "docker_network", "{name: 'own', driver: 'bridge'}").changed().warnings())
        .doesNotContain("worker");
    assertRefused(
        1,
        "docker_network",
        "{name: 'shared', driver: 'overlay', nodes: " + swarm.hosts() + "}",
        "invalid_setting",
        "on n2");
  }

  @Test
  void aSwarmWhoseIngressNetworkWouldCoverItsNodeIsWarnedOf() {
    cli.send(3, "POST /swarm/leave", "{}");
    assertThat(
            engine
                .check(
                    3,
                    "swarm_member",
                    "{state: 'initialized', advertise_addr: '198.18.0.3', default_addr_pool:"
                        + " ['198.18.0.0/16']}")
                .warnings())
        .contains("198.18.0.0/24", "198.18.0.3");
  }

  @Test
  void aDetourDoesNotStartOnAnOverlayWithNoAddressToSpare() {
    cli.overlay("tight", "10.60.0.0/29");
    cli.service("api", 2, on("tight"));
    assertRefused(
        1,
        "docker_network",
        args("name: 'tight', strategy: 'detour'", poolKey("10.61.0.0/24")),
        "detour_unusable",
        "tight",
        "rolling");
  }

  @Test
  void aDualStackIngressNetworkIsRefused() {
    assertRefused(
        1,
        "docker_network",
        "{name: 'ingress', enable_ipv6: true, strategy: 'stop'}",
        "invalid_setting",
        "IPv4 only");
  }

  @Test
  void aNetworkInAnOddRangeCanStillGetAnMtu() {
    cli.overlay("odd", "240.1.0.0/24");
    cli.service("api", 1, on("odd"));
    engine
        .run(
            1,
            "docker_network",
            "{name: 'odd', driver_options: {'com.docker.network.driver.mtu': 1400}, strategy:"
                + " 'stop'}")
        .changed();
    assertThat(subnet(truth.overlay("odd"))).isEqualTo("240.1.0.0/24");
  }

  @Test
  void encryptedWithNoValueEncrypts() {
    engine
        .run(
            1,
            "docker_network",
            "{name: 'safe', driver: 'overlay', driver_options: {encrypted: null}}")
        .changed();
    engine.run(1, "swarm_ingress", "{driver_options: {encrypted: null}}").changed();
    assertThat(List.of("safe", "ingress"))
        .allMatch(name -> truth.overlay(name).path("Options").has("encrypted"));
  }

  @Test
  void oneRuleOfOverlapHoldsForEveryNetworkOnEveryNodeThatIsSeen() {
    cli.bridge(3, "lan", "10.61.0.0/24");
    cli.overlay("shop", "10.60.0.0/24");
    cli.service("api", 1, on("shop"));
    assertRefused(
        1,
        "docker_network",
        args("name: 'idle', driver: 'overlay'", poolKey("198.18.0.0/24")),
        "subnet_overlap",
        "198.18.0.2");
    assertRefused(
        1,
        "docker_network",
        args("name: 'shop', strategy: 'stop'", poolKey("10.61.0.0/24"), "nodes: " + swarm.hosts()),
        "subnet_overlap",
        "lan",
        "n3");
  }

  private void displaceAManager() {
    form(3, 3);
    cli.send(3, "POST /swarm/leave?force=true", "{}");
    swarm.pass(Duration.ofSeconds(25));
  }

  @Test
  void aManagerThatJoinsAgainAtItsOldAddressTakesItsOldRecordOut() {
    displaceAManager();
    assertThat(
            engine
                .run(
                    3,
                    "swarm_member",
                    args("role: 'manager', advertise_addr: '198.18.0.3'", managerKey(1)))
                .changed()
                .warnings())
        .contains("node3");
    assertThat(truth.members()).containsExactly("n1", "n2", "n3");
  }

  @Test
  void aRecordThatOnlyLooksReachableIsNotCountedIsNamedAndIsPruned() {
    displaceAManager();
    cli.send(
        3,
        "POST /swarm/join",
        "{RemoteAddrs: ['198.18.0.1:2377'], JoinToken: '" + swarm.joinToken("manager") + "'}");
    swarm.settle();
    assertRefused(
        2,
        "swarm_gwbridge",
        args(subnetKey(NEW_BRIDGE), managerKey(1)),
        "quorum_at_risk",
        "3 of 4",
        "n3 [node3]");
    assertThat(
            engine
                .run(1, "swarm_network_info", "{}")
                .json()
                .path("findings")
                .findValuesAsText("code"))
        .contains("dead_voter");
    engine.run(1, "swarm_prune", "{}").changed();
    assertThat(truth.members()).containsExactly("n1", "n2", "n3");
  }

  @Test
  void aWorkerMakesALocalNetworkOnlyIfTheSwarmHasNoneOfThatNameAndTheAuditNamesOneThatHides() {
    cli.container(2, "toolbox", "bridge");
    cli.overlay("closed", "10.62.0.0/24");
    engine
        .run(2, "docker_network", "{name: 'closed', connected: ['toolbox']}")
        .refused("cannot_connect", "hide");
    engine.run(2, "docker_network", "{name: 'own', connected: ['toolbox']}").changed();
    assertThat(truth.network(2, "own").path("Driver").asText()).isEqualTo("bridge");
    cli.overlay("own", "10.63.0.0/24");
    assertThat(
            engine
                .run(1, "swarm_network_info", "{nodes: " + swarm.hosts() + "}")
                .json()
                .path("findings")
                .findValuesAsText("code"))
        .containsExactly("hidden_network");
  }

  @Test
  void rollingSaysWhatItCanCostAndWhoWasDown() {
    cli.overlay("shop", "10.60.0.0/24");
    cli.service(
        "db",
        1,
        on("shop"),
        "EndpointSpec: {Ports: [{TargetPort: 5, PublishedPort: 5, PublishMode: 'host'}]}");
    cli.service("api", 2, on("shop"));
    String move = args("name: 'shop', strategy: 'rolling'", poolKey("10.61.0.0/24"));
    assertThat(engine.check(1, "docker_network", move).warnings()).contains("health check");
    assertThat(engine.run(1, "docker_network", move).changed().warnings())
        .contains("Service db was down")
        .doesNotContain("Service api was down");
  }

  @Test
  void aSlowServiceStopsFirstAndAWaitThatCannotBeLongEnoughIsRefused() {
    cli.service("slow", 1, port(8081), SLOW);
    cli.service("web", 1, port(8080));
    assertRefused(
        1,
        "swarm_ingress",
        MOVE.replace("}", ", wait_timeout: 25}"),
        "slow_to_stop",
        "slow",
        "60 s");
    List<Duration> moments = new ArrayList<>();
    engine.when(() -> truth.runningOn("web").isEmpty(), () -> moments.add(swarm.time.uptime()));
    engine.when(
        () -> swarm.workload("web").starts().size() == 2, () -> moments.add(swarm.time.uptime()));
    engine.run(1, "swarm_ingress", MOVE).changed();
    assertThat(moments.get(1).minus(moments.get(0)))
        .as("simulated outage of web")
        .isLessThan(Duration.ofSeconds(20));
  }

  @Test
  void aWaitForANodeThatIsDownIsGivenUpAndThePortsComeBack() {
    cli.service("web", 3, port(8080));
    engine.before("POST /services/", 1, swarm.node(3)::stop);
    Duration start = swarm.time.uptime();
    engine
        .run(1, "swarm_ingress", MOVE.replace("}", ", wait_timeout: 900}"))
        .failed("rolled_back", "n3");
    assertThat(swarm.time.uptime().minus(start))
        .as("simulated time")
        .isLessThan(Duration.ofMinutes(2));
    assertThat(truth.runningOn("web")).hasSize(3);
  }

  @Test
  void aRollbackThatIsLostIsWarnedOf() {
    cli.service("web", 1, port(8080));
    cli.editService(
        "web", spec -> spec.withObject("/TaskTemplate/ContainerSpec").put("Image", "app:2"));
    swarm.pass(Duration.ofSeconds(30));
    assertThat(engine.check(1, "swarm_ingress", MOVE).warnings())
        .contains("rollback", "service web");
  }

  @Test
  void aContainerThatCouldNotAttachAgainOnAPausedNodeIsRefusedFirst() {
    cli.overlay("tools", "10.65.0.0/24", "Attachable: true");
    cli.container(2, "guest", "tools");
    cli.availability(2, "pause");
    assertRefused(
        2,
        "swarm_gwbridge",
        args(subnetKey(NEW_BRIDGE), managerKey(1), "restart_containers: true"),
        "standalone_containers",
        "pause",
        "guest");
    assertRefused(
        1,
        "swarm_renumber",
        "{networks: [{name: 'tools', labels: {a: 'b'}}]}",
        "cannot_connect",
        "pause",
        "guest");
  }

  @Test
  void anIngressNetworkThatANodesBridgeKeepsOutIsNamedAndTheAuditsRemedyCuresIt() {
    cli.send(1, "DELETE /networks/ingress", "{}");
    swarm.settle();
    cli.bridge(2, "lan", "10.9.0.0/24");
    cli.overlay("ingress", "10.9.0.0/24", "Ingress: true");
    String nodes = "nodes: " + swarm.hosts();
    assertRefused(1, "swarm_ingress", args(nodes), "subnet_overlap", "lan", "n2");
    assertThat(engine.run(1, "swarm_network_info", args(nodes)).json().path("findings").toString())
        .contains("a free subnet with swarm_ingress");
    engine.run(1, "swarm_ingress", args(nodes, subnetKey(NEW_INGRESS))).changed();
    assertThat(engine.run(1, "swarm_network_info", args(nodes)).json().path("findings")).isEmpty();
  }

  @Test
  void aDiffShowsTheTrueBeforeAndAfter() {
    cli.bridge(1, "lan", "10.61.0.0/24");
    cli.container(1, "tool", "lan");
    JsonNode diff =
        engine
            .check(1, "docker_network", args("name: 'lan'", poolKey("10.62.0.0/24")))
            .json()
            .path("diff");
    assertThat(diff.path("before"))
        .isEqualTo(
            TestJson.parse(
                "{exists: true, 'connected.tool': true, 'ipam_config[0].subnet': '10.61.0.0/24'}"));
    assertThat(diff.path("after"))
        .isEqualTo(
            TestJson.parse(
                "{exists: true, 'connected.tool': true, 'ipam_config[0].subnet': '10.62.0.0/24'}"));
  }

  @Test
  void aDiffShowsWhatARecreateDrops() {
    cli.bridge(
        1,
        "lan",
        "10.61.0.0/24",
        "Internal: true",
        "Labels: {team: 'shop'}",
        "Options: {colour: 'red'}");
    JsonNode diff =
        engine
            .check(1, "docker_network", "{name: 'lan', force: true}")
            .changed()
            .json()
            .path("diff");
    assertThat(diff.path("before"))
        .isEqualTo(
            TestJson.parse(
                "{exists: true, internal: true, 'labels.team': 'shop', 'driver_options.colour':"
                    + " 'red'}"));
    assertThat(diff.path("after"))
        .isEqualTo(
            TestJson.parse(
                "{exists: true, internal: false, 'labels.team': null, 'driver_options.colour':"
                    + " null}"));
    assertThat(diff.path("differences")).isEmpty();
  }

  @Test
  void checkModeRefusesToRemoveAConfigurationThatIsInUse() {
    cli.bridge(1, "template", "10.63.0.0/24", "ConfigOnly: true");
    cli.send(1, "POST /networks/create", "{Name: 'user', ConfigFrom: {Network: 'template'}}");
    assertRefused(
        1, "docker_network", "{name: 'template', state: 'absent'}", "network_in_use", "user");
  }

  @Test
  void checkModeRefusesAChangeWhoseJournalWouldNotFit() {
    cli.overlay("shop", "10.60.0.0/24");
    // The journal is compressed, so only random text fills it.
    String aliases =
        new Random(1)
            .longs(60_000)
            .mapToObj(number -> "'a" + Long.toHexString(number) + "'")
            .collect(Collectors.joining(", "));
    cli.service(
        "api", 1, "TaskTemplate: {Networks: [{Target: 'shop', Aliases: [" + aliases + "]}]}");
    assertRefused(
        1,
        "docker_network",
        args("name: 'shop'", poolKey("10.61.0.0/24"), "strategy: 'stop'"),
        "journal_unusable",
        "500 KiB");
  }

  @Test
  void aContainerOnAnotherNodeIsNamedByTheIdThatDockerPsShows() {
    cli.overlay("tools", "10.65.0.0/24", "Attachable: true");
    cli.container(2, "guest", "tools");
    String id = truth.container(2, "guest").path("Id").asText();
    assertThat(id).hasSize(64);
    assertRefused(
        1,
        "docker_network",
        "{name: 'tools', state: 'absent'}",
        "network_in_use",
        "container " + id.substring(0, 12) + " ");
  }

  @Test
  void twoNodesWithOneHostnameAreToldApart() {
    swarm.node(3).rename("n2");
    String id = swarm.node(3).nodeId();
    takeDown(3);
    assertRefused(1, "swarm_ingress", MOVE, "node_not_ready", "n2 [" + id + "]");
  }

  @Test
  void theAuditTellsThemApartToo() {
    swarm.node(3).rename("n2");
    cli.breakBridge(3);
    JsonNode audit =
        engine.run(1, "swarm_network_info", "{nodes: ['tcp://n2:2375', 'tcp://n3:2375']}").json();
    String name = "n2 [" + swarm.node(3).nodeId() + "]";
    assertThat(audit.path("findings"))
        .singleElement()
        .satisfies(finding -> assertThat(finding.at("/nodes/0").asText()).isEqualTo(name))
        .satisfies(finding -> assertThat(finding.path("msg").asText()).contains(name));
    assertThat(audit.path("nodes").findValuesAsText("hostname")).containsExactly("n1", "n2", "n2");
  }

  @ParameterizedTest
  @ValueSource(chars = {'\u00a0', '\u2007', '\u202f'})
  void aSubnetThatEndsInANoBreakSpaceIsAccepted(char space) {
    engine.run(1, "swarm_ingress", args(subnetKey(NEW_INGRESS + space))).changed();
    assertThat(ingressSubnet()).isEqualTo(NEW_INGRESS);
  }

  @Test
  void aNodeThatIsNotSeenIsVerifiedByATaskAndNothingOfThatIsLeft() {
    cli.service("web", 1, port(8080), constraint("node.hostname==n2"));
    cli.availability(1, "drain");
    remember();
    JsonNode nodes = engine.run(1, "swarm_ingress", MOVE).changed().json().path("nodes");
    assertThat(nodes.findValuesAsText("verified")).containsExactly("direct", "manager", "manager");
    assertThat(nodes.findValuesAsText("evidence").subList(1, 3))
        .allMatch(words -> words.contains("set up a task"));
    assertIntact();
  }

  @Test
  void aPeerThatHasLostItsSandboxIsNoSuccess() {
    engine.after(
        "POST /services/create",
        1,
        () -> {
          swarm.node(3).wedge();
          swarm.node(3).restart();
        });
    engine.run(1, "swarm_ingress", MOVE).failed("incomplete", "n3 could not set up");
  }
}
