package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.constraint;
import static swarmwright.fake.FakeCli.on;
import static swarmwright.fake.FakeCli.port;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeEngine.Fault;
import swarmwright.fake.FakeHost;
import swarmwright.lab.Answer;

/** Each dependency is carried, accepted by its ID or refused, by every way in. */
class SafetyTest extends OnAFakeSwarm {
  private static final String MODULE = "swarm_renumber";
  private static final String GOAL = RenumberTest.RANGES + ", strategy: 'stop'";
  private static final String HIDING =
      "-A DOCKER-USER -d 172.16.0.0/12 -m conntrack --ctstate NEW -j DROP";

  private static String role(String more) {
    return "{ingress: {strategy: 'stop'}, gwbridge: {restart_containers: true}, renumber: "
        + args(GOAL, more)
        + "}";
  }

  private static String running(String container) {
    return "TaskTemplate: {Placement: {}, ContainerSpec: {Image: 'app', " + container + "}}";
  }

  private static String stop(String more) {
    return args(
        "strategy: 'stop'",
        subnetKey(NEW_INGRESS),
        "nodes: ['tcp://n2:2375', 'tcp://n3:2375']",
        more);
  }

  private void startOnN2(String... parts) {
    cli.availability(1, "pause");
    cli.service("db", 1, parts);
    cli.availability(1, "active");
    assertThat(truth.runningOn("db")).containsExactly(2);
    remember();
  }

  private void firewall(int node, String... rules) {
    swarm.node(node).host.set("iptables", rules);
  }

  @Test
  void anOrdinaryStackNeedsNoAcceptAndHasNoVerdict() {
    cli.overlay("shop", "10.0.1.0/24");
    cli.service(
        "web",
        3,
        port(8080),
        on("shop"),
        running(
            "Env: ['DB=db:5432', 'APP_VERSION=10.0.1.7', 'LISTEN=0.0.0.0', 'ALLOW=0.0.0.0/0',"
                + " 'UPSTREAM=192.0.2.1'], Mounts: [{Type: 'bind', Source: '/etc/localtime',"
                + " Target: '/etc/localtime', ReadOnly: true},{Type: 'bind', Source:"
                + " '/var/run/docker.sock', Target: '/var/run/docker.sock'}, {Type: 'volume',"
                + " Target: '/empty'}]"));
    firewall(
        2,
        "-A POSTROUTING -s 172.17.0.0/16 ! -o docker0 -j MASQUERADE",
        "-A INPUT -s 172.16.0.0/12 -i tun0 -j ACCEPT",
        "-A INPUT -s 10.0.0.0/8 -j ACCEPT");
    assertThat(engine.run(1, FakeEngine.ROLE, role("")).changed().verdicts()).isEmpty();
  }

  @Test
  void aRefusalNamesLikeRulesOnceAndSpellsTheWayOnForItsCaller() {
    IntStream.rangeClosed(1, 3).forEach(node -> firewall(node, HIDING));
    Answer refusal =
        assertRefused(
            1,
            MODULE,
            args(GOAL),
            "at_risk",
            "On nodes n1, n2 and n3",
            HIDING,
            "set accept: [\"firewall:DOCKER-USER/");
    assertThat(obstacles(refusal)).hasSize(1);
    assertRefused(
        1,
        FakeEngine.ROLE,
        role(""),
        "at_risk",
        "set swarm_network_accept: " + refusal.json().path("accept"));
    assertThat(engine.run(1, FakeEngine.ROLE, role(refusal.acceptKey())).changed().verdicts())
        .singleElement()
        .asString()
        .startsWith("accepted firewall:");
  }

  @Test
  void theRoleNamesItsOwnVariables() {
    cli.service("db", 1, port(80), constraint("node.hostname==n2"));
    cli.container(2, "tool", "bridge");
    assertRefused(
        1,
        FakeEngine.ROLE,
        "{ingress: {}, renumber: " + args(RenumberTest.RANGES) + "}",
        "network_in_use",
        "Set swarm_network_strategy: stop",
        "Set swarm_network_gwbridge: {restart_containers: true}",
        "Set swarm_network_gwbridge: {allow_downtime: true}");
  }

  @Test
  void aRuleThatHasItsLikeForTheNewRangeDoesNotDependOnTheMove() {
    firewall(2, HIDING, HIDING.replace("172.16.0.0/12", "100.80.0.0/16"));
    assertThat(engine.run(1, MODULE, args(GOAL)).changed().verdicts()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "iptables|-A ufw-user-input -m iprange --src-range 172.16.0.0-172.31.255.255 -j"
            + " ACCEPT|ufw-user-input",
        "iptables|-A PREROUTING -p tcp --dport 25 -j DNAT --to-destination 172.17.0.9:25|names"
            + " 172.17.0.9",
        "nftables|table inet mine {;chain in {;ip saddr { 10.0.0.0/8, 172.16.0.0/12 } accept"
            + " comment \"hunter2\";};}|mine/in",
        "nftables|table inet mine {;set trusted {;type ipv4_addr;elements = {"
            + " 192.0.2.1,;172.18.0.0/16 };};}|set trusted",
        "ipset|create inside hash:net;add inside 172.16.0.0/12|set inside",
        "flags|dockerd;--dns;172.17.0.1;--http-proxy=http://u:hunter2@proxy|flag --dns",
        "file /etc/fstab|100.80.32.7:/export /mnt nfs password=hunter2|file /etc/fstab"
      })
  void anAddressCountsWhereverItStands(String section, String lines, String place) {
    swarm.node(3).host.set(section, lines.split(";", -1));
    assertThat(
            assertRefused(1, MODULE, args(GOAL), "at_risk", "On node n3", place).json().toString())
        .doesNotContain("hunter2");
  }

  @Test
  void aLanThatABridgeCollidesWithIsTheReasonForTheMoveAndNoObstacle() {
    FakeHost host = swarm.node(2).host;
    host.set("addresses", "172.18.0.50", "198.18.0.2");
    host.set(
        "routes",
        "eth1 "
            + FakeHost.hex("172.18.0.0")
            + " 00000000 0001 0 0 0 "
            + FakeHost.hex("255.255.0.0"));
    host.set("sockets", "tcp " + FakeHost.hex("172.18.0.50") + ":0016");
    assertThat(engine.run(1, MODULE, args(GOAL)).changed().verdicts()).isEmpty();
  }

  @Test
  void aGatewayIsTakenAwayEvenIfItsSubnetStays() {
    cli.service("web", 0, running("Env: ['STATSD=172.18.0.1:8125']"));
    assertRefused(
        2,
        "swarm_gwbridge",
        args("gateway: '172.18.0.254'", managerKey(1)),
        "at_risk",
        "STATSD",
        "another gateway");
  }

  @Test
  void containersThatFindEachOtherByNameAreRestartedByARejoinAndKeepANodeFromLeaving() {
    cli.bridge(2, "wiki", "192.168.9.0/24");
    List.of("pages", "proxy").forEach(name -> cli.container(2, name, "wiki"));
    assertRefused(2, "swarm_member", args("state: 'left'", managerKey(1)), "at_risk", "names:wiki");
    String rejoin = subnetKey(NEW_BRIDGE) + ", strategy: 'rejoin', " + managerKey(1);
    assertRefused(2, "swarm_gwbridge", args(rejoin), "standalone_containers", "pages and proxy");
    engine.run(2, "swarm_gwbridge", args(rejoin, "restart_containers: true")).changed();
    assertThat(engine.writes()).filteredOn(write -> write.endsWith("/start")).hasSize(2);
  }

  @Test
  void aSwarmPoolThatIsWhollyReservedIsARisk() {
    String goal = "reserved_subnets: ['10.0.0.0/8'], pool: ['192.168.128.0/17']";
    Answer refusal = assertRefused(1, MODULE, args(goal), "at_risk", "pool:swarm");
    assertThat(engine.run(1, MODULE, args(goal, refusal.acceptKey())).changed().verdicts())
        .containsExactly("accepted pool:swarm");
  }

  @Test
  void aRejoinWithUnknownAddressesIsARisk() {
    assertRefused(
        2,
        "swarm_gwbridge",
        args(subnetKey(NEW_BRIDGE), managerKey(1), "strategy: 'rejoin', listen_addr: null"),
        "at_risk",
        "data_path_addr",
        "rejoin:n2");
  }

  @Test
  void aFirewallThatCannotBeReadIsARisk() {
    swarm.node(2).host.set("failed", "iptables-save");
    assertThat(assertRefused(1, MODULE, args(GOAL), "at_risk").verdicts())
        .containsExactly("refused unseen:n2");
  }

  @Test
  void checkModeSaysThatItLeavesAFirewallUnreadAndTheRunReadsIt() {
    swarm.node(2).host.hide();
    firewall(2, HIDING);
    assertThat(engine.check(1, MODULE, args(GOAL)).changed().warnings())
        .contains("node n2", "A real run reads them");
    engine.run(1, MODULE, args(GOAL)).refused("at_risk", HIDING);
  }

  @Test
  void checkModeTheSavedPlanAndTheAuditGiveTheSameVerdictsAndThePlanKeepsWhatWasAccepted() {
    startOnN2(port(5432), running("Mounts: [{Type: 'bind', Source: '/srv/db', Target: '/data'}]"));
    firewall(3, HIDING);
    String audit = RenumberTest.RANGES + ", nodes: " + swarm.hosts();
    Answer refusal = assertRefused(1, MODULE, args(GOAL), "nowhere_to_run");
    Answer audited = engine.run(1, "swarm_network_info", args(audit)).unchanged();
    assertThat(audited.json().path("verdicts"))
        .hasSize(3)
        .isEqualTo(refusal.json().path("verdicts"));
    assertThat(audited.json().path("findings").findValuesAsText("id"))
        .contains("at_risk:downtime:db");

    JsonNode plan = engine.check(1, MODULE, args(GOAL, refusal.acceptKey())).changed().json();
    assertThat(plan.at("/saved_plan/briefing/verdicts"))
        .isEqualTo(plan.path("verdicts"))
        .isEqualTo(
            engine
                .run(1, "swarm_network_info", args(audit, refusal.acceptKey()))
                .json()
                .path("verdicts"));
    engine.run(1, MODULE, args("apply_plan: " + plan.path("saved_plan"))).changed();
    engine.run(1, MODULE, args("apply_plan: " + plan.path("way_back"))).changed();
    assertThat(swarm.workload("db").starts()).containsOnly(2);
    assertIntact();
  }

  @Test
  void aRiskThatWouldFailTheRunCannotBeAccepted() throws IOException {
    Files.writeString(swarm.node(2).daemonConfig(), "{\"hosts\": [\"tcp://172.17.0.1:2375\"]}");
    Answer refusal =
        assertRefused(
            1,
            MODULE,
            args(GOAL, "accept: ['address:daemon.json/hosts']"),
            "at_risk",
            "would not start");
    assertThat(refusal.msg()).doesNotContain("accept:");
  }

  @Test
  void theDaemonsOwnAddressesFollowABridgeAcrossAKillAfterAnyWrite() throws IOException {
    for (int write = 1; write == 1 || engine.hasFired(); write++) {
      for (String subnet : List.of(NEW_BRIDGE, OLD_BRIDGE)) {
        form(2, 1);
        Files.writeString(
            swarm.node(2).daemonConfig(),
            "{\"metrics-addr\": \"172.18.0.1:9323\", \"dns\": [\"192.0.2.53\"]}");
        try {
          engine
              .fault(Fault.KILL_AFTER, FakeEngine.WRITE, write)
              .run(2, "swarm_gwbridge", args(subnetKey(NEW_BRIDGE), managerKey(1)));
        } catch (FakeEngine.Killed expected) {
          swarm.pass(Duration.ofSeconds(30));
        }
        Answer next =
            new FakeEngine(swarm).run(2, "swarm_gwbridge", args(subnetKey(subnet), managerKey(1)));
        assertThat(next.status()).as(next.toString()).isZero();
        assertThat(swarm.node(2).storedConfig().path("metrics-addr").asText())
            .as("after write " + write)
            .isEqualTo(subnet.replaceFirst("0/.*", "1:9323"));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"local-data, carried move:db", "shared-data, "})
  void aPluginsVolumeIsHeldUnlessItsScopeIsGlobal(String volume, String verdict) {
    startOnN2(
        port(5432),
        running(
            "Mounts: [{Type: 'volume', Source: '"
                + volume
                + "', Target: '/data', VolumeOptions: {DriverConfig: {Name: 'zfs'}}}]"));
    assertThat(engine.run(1, "swarm_ingress", stop("")).changed().verdicts())
        .isEqualTo(Stream.ofNullable(verdict).toList());
    assertThat(swarm.workload("db").starts()).containsExactly(2, verdict == null ? 1 : 2);
    assertIntact();
  }

  @Test
  void storageThatTheOperatorSaysIsSharedMovesWithoutDowntime() {
    startOnN2(running("Mounts: [{Type: 'bind', Source: '/mnt/nfs', Target: '/data'}]"));
    assertThat(engine.run(1, MODULE, args(GOAL, "accept: 'move:db'")).changed().verdicts())
        .containsExactly("accepted move:db");
    assertThat(swarm.workload("db").starts()).contains(1);
  }

  @Test
  void tasksThatOnlyReadTheirNodesFilesShareThoseNodesThroughEveryDrain() {
    cli.availability(1, "pause");
    cli.service(
        "web",
        3,
        port(80),
        running("Mounts: [{Type: 'bind', Source: '/srv/site', Target: '/www', ReadOnly: true}]"));
    cli.availability(1, "active");
    remember();
    assertThat(engine.run(1, FakeEngine.ROLE, role("")).changed().verdicts())
        .containsExactly("carried move:web");
    assertThat(swarm.workload("web").starts()).doesNotContain(1);
    assertIntact();
  }

  @Test
  void anImageThatTwoNodesHaveKeepsItsTaskOnThose() {
    swarm.node(1).images.lack("app");
    swarm.node(2).images.build("app", 'b');
    swarm.node(3).images.build("app", 'b');
    startOnN2(port(5432), "TaskTemplate: {Placement: {}}");
    engine.run(1, MODULE, args(GOAL)).changed();
    assertThat(swarm.workload("db").starts()).doesNotContain(1).contains(3);
    assertIntact();
  }

  @Test
  void aTagThatHasMovedInTheRegistryIsRefused() {
    startOnN2(port(5432));
    swarm.node(1).images.moveTagsInRegistry();
    assertRefused(1, "swarm_ingress", stop(""), "at_risk", "image:db", "registry");
    assertRefused(
        1,
        "swarm_ingress",
        args("strategy: 'stop'", subnetKey(NEW_INGRESS)),
        "at_risk",
        "image:db");
  }

  @Test
  void aVolumeOfTheImageIsRefusedOnANodeThatIsNotSeenToo() {
    IntStream.rangeClosed(1, 3)
        .forEach(node -> swarm.node(node).images.declareVolume("app", "/data"));
    startOnN2(port(5432));
    assertRefused(1, "swarm_ingress", stop(""), "local_data", "holds data", "volume:db/data");
    assertRefused(
        1,
        "swarm_ingress",
        args("strategy: 'stop'", subnetKey(NEW_INGRESS)),
        "local_data",
        "may hold data",
        "volume:db/data");
  }

  @Test
  void aServicesOwnAddressIsTakenAwayEvenIfItsOverlayKeepsItsSubnet() {
    cli.overlay("shop", "10.60.0.0/24");
    cli.service("db", 1, on("shop"));
    String address =
        swarm
            .get(1, "/services/db")
            .at("/Endpoint/VirtualIPs/0/Addr")
            .asText()
            .replaceFirst("/.*", "");
    cli.service("web", 1, on("shop"), running("Env: ['DB=" + address + "']"));
    assertRefused(
        1,
        "docker_network",
        "{name: 'shop', force: true, strategy: 'stop'}",
        "at_risk",
        "picked for service db");
  }

  @Test
  void aContainerOnTwoOverlaysReturnsFirstToTheOneThatItWasCreatedOn() {
    for (String overlay : List.of("alpha", "zulu")) {
      cli.overlay(overlay, "10.0." + overlay.length() + ".0/24", "Attachable: true");
      cli.service(overlay, 1, on(overlay), constraint("node.hostname!=n3"));
    }
    cli.container(3, "both", "zulu");
    cli.send(3, "POST /networks/alpha/connect", "{Container: 'both'}");
    remember();
    engine.run(1, FakeEngine.ROLE, role("")).changed();
    assertIntact();
  }

  @Test
  void aDifferenceAfterTheChangeIsNoSuccess() {
    String rule = "-A DOCKER-USER -i eth0 -j DROP";
    firewall(2, rule);
    engine.when(() -> swarm.node(2).restarts() > 0, () -> firewall(2));
    engine.run(1, FakeEngine.ROLE, role("")).failed("server_changed", "On n2", rule, "is gone");

    form(2, 1);
    cli.container(1, "tool", "bridge");
    cli.service("web", 1, port(80));
    engine.after("POST /networks/create", 1, () -> cli.send(1, "POST /containers/tool/stop", "{}"));
    engine
        .run(1, "swarm_ingress", args("strategy: 'stop'", subnetKey(NEW_INGRESS)))
        .failed("server_changed", "container tool was running");
  }

  @ParameterizedTest
  @CsvSource({"100.80.0.0/16, 100.80.0.0/19, false", "100.80.0.0/19, 100.80.0.0/20, true"})
  void aNodeKeepsItsRoomForNetworksOrThePlanSaysHowMuchIsLeft(
      String pool, String block, boolean isLess) {
    Answer answer =
        engine
            .run(1, MODULE, "{reserved_subnets: ['172.16.0.0/12'], pool: ['" + pool + "']}")
            .changed();
    assertThat(swarm.node(2).storedConfig().at("/default-address-pools/0/base").asText())
        .isEqualTo(block);
    assertThat(
            answer.warnings().contains("room for 16 new local networks, where it had room for 31"))
        .isEqualTo(isLess);
  }
}
