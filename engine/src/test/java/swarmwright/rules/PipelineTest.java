package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.on;
import static swarmwright.fake.FakeCli.port;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import swarmwright.fake.FakeEngine;
import swarmwright.lab.Answer;
import swarmwright.probe.Channel;
import swarmwright.probe.Hop;

/** Every module has the role's defaults and proofs. The fake's nodes publish on loopback. */
class PipelineTest extends OnAFakeSwarm {
  enum WayIn {
    INGRESS("swarm_ingress", subnetKey(NEW_INGRESS) + ", strategy: 'stop'"),
    BRIDGE("swarm_gwbridge", subnetKey(NEW_BRIDGE)),
    OVERLAY("docker_network", "name: 'shop', strategy: 'stop', " + poolKey("10.61.0.0/24")),
    OVERLAYS(
        "docker_networks",
        "networks: [{name: 'shop', strategy: 'stop', " + poolKey("10.61.0.0/24") + "}]"),
    RENUMBER("swarm_renumber", RenumberTest.RANGES + ", strategy: 'stop'");

    private final String module;
    private final String request;

    WayIn(String module, String request) {
      this.module = module;
      this.request = request;
    }
  }

  private ServerSocket published;

  @BeforeEach
  void deploy() throws IOException {
    published = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    cli.overlay("shop", "10.60.0.0/24");
    cli.service("web", 3, port(published.getLocalPort()), on("shop"));
  }

  @AfterEach
  void closePort() {
    try {
      published.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Answer run(WayIn way, String more) {
    return engine.run(1, way.module, args(way.request, more));
  }

  private void blockGossipToNodeTwo() {
    swarm.wire.block(
        new Hop(swarm.node(1).advertised(), swarm.node(2).address(), Channel.GOSSIP_TCP)::equals);
  }

  @ParameterizedTest
  @EnumSource(WayIn.class)
  void itsOwnNodeIsProvedAndTheOthersAreNamedAsNotChecked(WayIn way) {
    Answer answer = run(way, "").changed();
    assertThat(answer.json().path("answered").toString())
        .isEqualTo("{\"n1\":[" + published.getLocalPort() + "]}");
    assertThat(swarm.wire.rounds).isEqualTo(2);
    assertThat(answer.warnings())
        .contains("Traffic was not checked on nodes n2 and n3", "On n2 and n3, nothing was sent");
  }

  @ParameterizedTest
  @EnumSource(WayIn.class)
  void aBlockedPathIsRefusedUnlessThatCheckIsSkipped(WayIn way) {
    blockGossipToNodeTwo();
    run(way, "").refused("path_blocked", "7946/tcp", "(check_paths: false");
    assertThat(engine.writes()).isEmpty();
    run(way, "check_paths: false").changed();
  }

  @ParameterizedTest
  @EnumSource(WayIn.class)
  void aPathThatStopsWorkingFailsTheRun(WayIn way) {
    engine.after("POST /networks/create", 1, this::blockGossipToNodeTwo);
    assertThat(
            run(way, "")
                .failed("path_blocked", "change is made")
                .json()
                .path("changed")
                .asBoolean())
        .isTrue();
  }

  @ParameterizedTest
  @EnumSource(WayIn.class)
  void aPortThatStopsAnsweringFailsTheRun(WayIn way) {
    engine.after("POST /networks/create", 1, this::closePort);
    run(way, "").failed("port_silent", "n1", "port " + published.getLocalPort());
  }

  @ParameterizedTest
  @EnumSource(WayIn.class)
  void anEngineThatIsOnNoNodeSaysThatItCheckedNothing(WayIn way) {
    swarm.wire.isOnNodes = false;
    Answer answer = run(way, "").changed();
    assertThat(answer.warnings())
        .contains(
            "Traffic was not checked on nodes n1, n2 and n3",
            "paths between the nodes are not checked");
    assertThat(answer.json().path("plan").toString()).doesNotContain("prove_");
    assertThat(answer.json().has("answered")).isFalse();
  }

  @Test
  void aNetworkThatIsOnlyMadeOrDeletedNeedsNoProof() {
    for (String state : new String[] {"present", "absent"}) {
      String request = "{name: 'fresh', driver: 'overlay', state: '" + state + "'}";
      assertThat(engine.run(1, "docker_network", request).changed().warnings())
          .doesNotContain("not checked");
    }
    assertThat(swarm.wire.rounds).isZero();
  }

  @Test
  void theRoleNamesItsOwnVariableForSkippingTheProbe() {
    swarm.wire.block(hop -> hop.channel() == Channel.GOSSIP_TCP);
    engine
        .run(1, FakeEngine.ROLE, args(InAPlay.INGRESS))
        .refused("path_blocked", "(swarm_network_check_paths: false");
  }

  @Test
  void noWayInStopsAStandaloneContainerUnasked() {
    cli.container(1, "tool", "bridge");
    run(WayIn.BRIDGE, "").refused("standalone_containers", "tool");
    run(WayIn.RENUMBER, "restart_containers: null").refused("standalone_containers", "tool");
    engine
        .run(1, "docker_network", args("name: 'docker_gwbridge'", poolKey(NEW_BRIDGE)))
        .refused("standalone_containers", "tool");
    String goal = args(WayIn.RENUMBER.request);
    engine
        .run(
            1,
            FakeEngine.ROLE,
            args("ingress: {strategy: 'stop'}, role: " + goal, "renumber: " + goal))
        .refused("standalone_containers", "tool");
  }
}
