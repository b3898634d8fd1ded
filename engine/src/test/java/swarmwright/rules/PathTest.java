package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.port;
import static swarmwright.fake.FakeEngine.ROLE;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import swarmwright.lab.Answer;
import swarmwright.probe.Channel;
import swarmwright.probe.Hop;

/** What the role and swarm_member make of broken paths. */
class PathTest extends OnAFakeSwarm {
  private static final String INGRESS =
      "ingress: {subnet: '" + NEW_INGRESS + "', strategy: 'stop'}";
  private static final String BRIDGES = "gwbridge: {subnet: '" + NEW_BRIDGE + "'}";

  private void block(int from, int to, Channel channel) {
    swarm.wire.block(
        new Hop(swarm.node(from).advertised(), swarm.node(to).advertised(), channel)::equals);
  }

  private Answer play(String... variables) {
    return engine.run(1, ROLE, args(variables));
  }

  @Test
  void tasksAreNotMovedAcrossABlockedDataPath() {
    cli.service("web", 2, port(8080));
    block(2, 3, Channel.DATA);
    play(INGRESS).refused("path_blocked", "4789/udp", "from n2 to n3", "Nothing was changed");
    assertThat(engine.writes()).isEmpty();
  }

  @Test
  void aNodeThatCouldNotConnectAgainIsNotRestarted() {
    block(3, 1, Channel.CONTROL);
    play(BRIDGES, "only: 3").refused("path_blocked", "2377/tcp", "from n3 to n1");
    assertThat(swarm.node(3).restarts()).isZero();
  }

  @Test
  void aBrokenPathThatThePlanDoesNotNeedIsOnlyAWarning() {
    block(3, 1, Channel.CONTROL);
    block(2, 3, Channel.DATA);
    assertThat(play(BRIDGES, "only: 2").changed().warnings()).contains("2377/tcp", "4789/udp");
  }

  @Test
  void aPathThatStopsWorkingFailsTheRunThatHasEnded() {
    engine.after("n2 POST /networks/create", 1, () -> block(1, 2, Channel.GOSSIP_UDP));
    play(BRIDGES, "only: 2").failed("path_blocked", "7946/udp", "from n1 to n2", "change is made");
    truth.assertHealthy();
  }

  @Test
  void anMtuIsLoweredOnANarrowPathButNotRaised() {
    swarm.wire.narrow(swarm.node(3).advertised(), 1400);
    play("ingress: {mtu: 1400}").changed();
    play("ingress: {mtu: 1450}").refused("path_mtu", "1400", "n3");
  }

  @Test
  void checkModeAndARunWithNothingToChangeSendNothing() {
    play().unchanged();
    assertThat(engine.check(1, ROLE, args(INGRESS)).changed().json().path("plan").toString())
        .contains("require_paths");
    engine.check(2, "swarm_member", args(managerKey(1))).unchanged();
    String probe = engine.run(1, "swarm_network_probe", "{}").json().path("probe").asText();
    String round = "{probes: ['" + probe + "']}";
    assertThat(engine.check(1, "swarm_network_probe", round).json().path("untested").toString())
        .contains("check mode");
    assertThat(swarm.wire.rounds + swarm.wire.explorations).isZero();
    engine.run(1, "swarm_network_probe", round).unchanged();
    assertThat(swarm.wire.rounds).isOne();
  }

  @Test
  void aProbeThatWasAlteredIsRefusedByName() {
    Answer answer = engine.run(1, "swarm_network_probe", "{probes: ['n2']}");
    assertThat(answer.status()).isEqualTo(2);
    assertThat(answer.msg()).contains("\"probes\"");
  }

  @Test
  void aNewMemberThatCanReachNobodyFailsAndOneThatMissesSomeIsWarnedOf() {
    swarm.addDaemon();
    block(4, 2, Channel.DATA);
    assertThat(engine.run(4, "swarm_member", args(managerKey(1))).changed().warnings())
        .contains("n4 cannot pass overlay traffic to " + swarm.node(2).advertised());
    swarm.wire.block(hop -> hop.to().equals(swarm.node(4).advertised()));
    engine.run(4, "swarm_member", args(managerKey(1))).failed("path_blocked", "n4 has joined");
    engine.run(4, "swarm_member", args(managerKey(1), "require_mesh: false")).unchanged();
  }

  @Test
  void anMtuOfAutoFollowsTheMeasuredPathAndStaysThere() {
    form(2, 1);
    swarm.wire.narrow(swarm.node(2).advertised(), 1380);
    play("ingress: {}", "renumber: {mtu: 'auto'}").changed();
    assertThat(truth.overlay("ingress").toString())
        .contains("\"com.docker.network.driver.mtu\":\"1380\"");
    play("ingress: {}", "renumber: {mtu: 'auto'}").unchanged();
  }

  @Test
  void aRestartedNodeThatGossipFindsAfterNinetySecondsIsWaitedFor() {
    engine.after(
        "n1 POST /networks/create",
        1,
        () -> {
          Duration since = swarm.time.uptime();
          swarm.wire.block(
              hop ->
                  hop.channel() == Channel.DATA
                      && !swarm.time.hasPassed(Duration.ofSeconds(90), since));
        });
    assertThat(play(BRIDGES, "only: 1").changed().warnings()).contains("90 s");
  }
}
