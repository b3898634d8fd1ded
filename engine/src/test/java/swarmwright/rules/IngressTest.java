package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.constraint;
import static swarmwright.fake.FakeCli.port;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import swarmwright.lab.Answer;

/** The guards of an ingress replacement, what it interrupts, and how it is undone. */
class IngressTest extends OnAFakeSwarm {
  private static final String MODULE = "swarm_ingress";

  private String move(String strategy) {
    return args(subnetKey(NEW_INGRESS), "strategy: '" + strategy + "'", "nodes: " + swarm.hosts());
  }

  @Test
  void refusesByDefaultNamingEveryPublishingService() {
    cli.service("web", 1, port(8080));
    cli.service("api", 1, port(8081));
    assertRefused(1, MODULE, args(subnetKey(NEW_INGRESS)), "network_in_use", "web", "api");
  }

  @Test
  void refusesToRemoveAnIngressThatServicesUse() {
    cli.service("web", 1, port(8080));
    assertRefused(1, MODULE, "{state: 'absent', strategy: 'stop'}", "network_in_use", "web");
  }

  @Test
  void refusesOnAWorker() {
    assertRefused(2, MODULE, move("stop"), "not_a_manager", "n2");
  }

  @Test
  void refusesWithoutQuorum() {
    form(3, 2);
    takeDown(2);
    assertRefused(1, MODULE, args(subnetKey(NEW_INGRESS)), "no_quorum");
  }

  @Test
  void reportsEveryObstacleAtOnce() {
    cli.overlay("shop", "10.40.1.0/24");
    cli.service("batch", 1, port(8080), "Mode: {ReplicatedJob: {}}");
    takeDown(3);
    Answer answer =
        engine.run(1, MODULE, args(subnetKey(NEW_INGRESS), "strategy: 'stop', mtu: 100"));
    assertThat(obstacles(answer))
        .containsExactlyInAnyOrder(
            "invalid_mtu", "subnet_overlap", "node_not_ready", "job_attached");
    assertThat(answer.msg()).contains("shop", "batch", "n3");
    assertThat(engine.writes()).isEmpty();
  }

  @Test
  void refusesASubnetThatALocalNetworkOfAnyNodeUses() {
    cli.bridge(3, "lan", "10.40.2.0/24");
    assertRefused(1, MODULE, move("stop"), "subnet_overlap", "lan", "n3");
  }

  @Test
  void refusesAReservedSubnetAndOneThatHoldsANodesAddress() {
    assertRefused(
        1,
        MODULE,
        args(subnetKey(NEW_INGRESS), "reserved_subnets: ['10.40.0.0/16']"),
        "subnet_overlap",
        "10.40.0.0/16");
    assertRefused(1, MODULE, args(subnetKey("198.18.0.0/24")), "subnet_overlap", "n2");
  }

  @Test
  void refusesWhileAnUpdateIsInProgress() {
    cli.service("web", 2, port(8080));
    swarm.workload("web").hang();
    cli.editService(
        "web", spec -> spec.withObject("/TaskTemplate/ContainerSpec").put("Image", "next"));
    assertRefused(1, MODULE, move("rolling"), "update_in_progress", "web");
  }

  @Test
  void refusesToStopATaskThatCouldNotStartAgain() {
    cli.service("web", 1, port(8080), constraint("node.hostname==n2"));
    cli.availability(2, "pause");
    assertRefused(1, MODULE, move("stop"), "nowhere_to_run", "web", "n2");
  }

  @Test
  void refusesWhileANodeHoldsAGhostWhichARestartCures() {
    cli.haunt(3);
    assertRefused(1, MODULE, move("stop"), "ghost_ingress", "n3");
    swarm.node(3).restart();
    swarm.settle();
    engine.run(1, MODULE, move("stop")).changed();
    truth.assertHealthy();
  }

  @Test
  void namesABrokenBridgeThatItCannotRepair() {
    cli.breakBridge(2);
    assertRefused(1, MODULE, args("nodes: " + swarm.hosts()), "broken_gwbridge", "n2");
  }

  @Test
  void refusesADaemonOfNoSwarmAmongTheNodes() {
    swarm.addDaemon();
    assertRefused(1, MODULE, move("stop"), "foreign_node", "n4");
  }

  @ParameterizedTest
  @CsvSource({"stop, 1", "rolling, 2"})
  void restartsOnlyPublishingServicesAndNoMoreOftenThanItsStrategySays(
      String strategy, int restarts) {
    cli.service("web", 2, port(8080));
    cli.service("quiet", 1);
    cli.availability(3, "drain");
    swarm.settle();
    int started = swarm.workload("web").starts().size();
    List<Integer> quiet = swarm.workload("quiet").starts();
    remember();
    engine.run(1, MODULE, move(strategy)).changed();
    swarm.settle();
    assertIntact();
    assertThat(swarm.workload("web").starts()).hasSize(started + 2 * restarts);
    assertThat(swarm.workload("quiet").starts()).isEqualTo(quiet);
  }

  @Test
  void keepsTheSettingsThatAreLeftOut() {
    engine.run(1, MODULE, "{mtu: 1400, encrypted: true, labels: {team: 'a'}}").changed();
    assertThat(ingressSubnet()).isEqualTo(OLD_INGRESS);
    engine.run(1, MODULE, args(subnetKey(NEW_INGRESS))).changed();
    JsonNode ingress = truth.overlay("ingress");
    assertThat(ingress.at("/Options/com.docker.network.driver.mtu").asText()).isEqualTo("1400");
    assertThat(ingress.path("Options").has("encrypted")).isTrue();
    assertThat(ingress.at("/Labels/team").asText()).isEqualTo("a");
  }

  @Test
  void bringsIdleNodesOntoAHandMadeIngressWithoutReplacingIt() {
    cli.send(1, "DELETE /networks/ingress", "{}");
    cli.overlay("ingress", NEW_INGRESS, "Ingress: true");
    JsonNode handMade = truth.overlay("ingress");
    remember();
    engine.run(1, MODULE, "{}").changed();
    assertThat(truth.overlay("ingress")).isEqualTo(handMade);
    assertIntact();
  }

  @ParameterizedTest
  @ValueSource(strings = {"stop", "rolling"})
  void putsEverythingBackWhenTheNewNetworkIsNotAllocated(String strategy) {
    cli.service("web", 2, port(8080));
    swarm.neverAllocate(NEW_INGRESS);
    remember();
    engine.run(1, MODULE, move(strategy)).failed("rolled_back", "web");
    assertThat(ingressSubnet()).isEqualTo(OLD_INGRESS);
    assertIntact();
  }

  @Test
  void putsEverythingBackWhenTasksCannotJoinTheNewNetwork() {
    cli.service("web", 2, port(8080));
    swarm
        .workload("web")
        .failWhile(
            () -> ingressSubnet().equals(NEW_INGRESS),
            "network sandbox join failed: subnet sandbox join failed");
    remember();
    engine.run(1, MODULE, move("stop")).failed("rolled_back", "web");
    assertThat(ingressSubnet()).isEqualTo(OLD_INGRESS);
    assertIntact();
  }

  @Test
  void aServiceThatCannotStartUnderRollingKeepsItsOldTaskAndTheOldNetwork() {
    cli.service("web", 1, port(8080));
    swarm.workload("web").fail("task: non-zero exit (1)");
    JsonNode spec = truth.service("web").path("Spec");
    engine.run(1, MODULE, move("rolling")).failed("rolled_back", "web");
    assertThat(truth.overlay("ingress").path("Id").asText()).isEqualTo("net1");
    assertThat(truth.service("web").path("Spec")).isEqualTo(spec);
    assertThat(truth.runningOn("web")).hasSize(1);
  }

  @Test
  void aNodeThatTakesNoIngressNetworkIsNamedAndIsNotWaitedForTwice() {
    cli.service("web", 1, port(8080));
    JsonNode spec = truth.service("web").path("Spec");
    swarm.node(2).wedge();
    engine
        .run(1, MODULE, args(subnetKey(NEW_INGRESS), "strategy: 'stop', wait_timeout: 600"))
        .failed("rolled_back", "web", "n2");
    assertThat(truth.service("web").path("Spec")).isEqualTo(spec);
    assertThat(swarm.time.uptime())
        .as("simulated time")
        .isBetween(Duration.ofSeconds(600), Duration.ofSeconds(700));
  }
}
