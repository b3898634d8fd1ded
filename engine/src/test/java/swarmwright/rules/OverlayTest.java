package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.on;
import static swarmwright.fake.FakeCli.port;
import static swarmwright.fake.FakeTruth.subnet;

import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules of docker_network for a swarm's networks. */
class OverlayTest extends OnAFakeSwarm {
  private static final String MODULE = "docker_network";
  private static final String OLD = "10.60.0.0/24";
  private static final String NEW = "10.61.0.0/24";

  @BeforeEach
  void deploy() {
    cli.overlay("shop", OLD, "Attachable: true, Labels: {team: 'a'}");
  }

  private static String move(String strategy) {
    return args("name: 'shop'", poolKey(NEW), "strategy: '" + strategy + "'");
  }

  @Test
  void anOverlayUnderServicesIsNeitherReplacedByDefaultNorRemoved() {
    cli.service("api", 1, on("shop"));
    assertRefused(1, MODULE, move("refuse"), "network_in_use", "api");
    assertRefused(
        1, MODULE, "{name: 'shop', state: 'absent', strategy: 'stop'}", "network_in_use", "api");
  }

  @ParameterizedTest
  @CsvSource({"stop, 1", "rolling, 2"})
  void servicesFollowWithTheirAliasesAndTheOrderOfTheirNetworks(String strategy, int restarts) {
    cli.overlay("back", "10.62.0.0/24");
    cli.service(
        "api",
        2,
        "TaskTemplate: {Networks: [{Target: 'shop', Aliases: ['store']}, {Target: 'back'}]}");
    cli.service("bystander", 1, on("back"), port(8080));
    remember();
    engine.run(1, MODULE, move(strategy)).changed();
    assertIntact();
    assertThat(subnet(truth.overlay("shop"))).isEqualTo(NEW);
    assertThat(truth.overlay("shop").at("/Labels/team").asText()).isEqualTo("a");
    swarm.settle();
    assertThat(swarm.workload("api").starts()).hasSize(2 + 2 * restarts);
    assertThat(swarm.workload("bystander").starts()).hasSize(1);
    engine.run(1, MODULE, move(strategy)).unchanged();
  }

  @ParameterizedTest
  @CsvSource({"rolling, false", "stop, true"})
  void onlyStopLeavesAServiceShortOfTasks(String strategy, boolean fallsShort) {
    cli.service("api", 2, on("shop"));
    AtomicBoolean seen = new AtomicBoolean();
    engine.when(() -> truth.runningOn("api").size() < 2, () -> seen.set(true));
    engine.run(1, MODULE, move(strategy)).changed();
    assertThat(seen.get()).isEqualTo(fallsShort);
  }

  @ParameterizedTest
  @ValueSource(strings = {"stop", "rolling"})
  void putsTheOldOverlayAndItsServicesBackWhenTheNewOneIsNotAllocated(String strategy) {
    cli.service("api", 2, on("shop"));
    swarm.neverAllocate(NEW);
    remember();
    engine.run(1, MODULE, move(strategy)).failed("rolled_back", "api");
    assertThat(subnet(truth.overlay("shop"))).isEqualTo(OLD);
    assertIntact();
  }

  @Test
  void aNewOverlayThatIsNotAllocatedIsRemovedAgain() {
    swarm.neverAllocate(NEW);
    engine
        .run(1, MODULE, args("name: 'other', driver: 'overlay'", poolKey(NEW)))
        .failed("not_allocated", "other");
    assertThat(truth.overlay("other").isMissingNode()).isTrue();
  }

  @Test
  void refusesAnOverlayThatOverlapsAnotherAndASecondIngress() {
    assertRefused(
        1,
        MODULE,
        args("name: 'other', driver: 'overlay'", poolKey("10.60.0.0/16")),
        "subnet_overlap",
        "shop");
    assertRefused(1, MODULE, "{name: 'other', ingress: true}", "ingress_exists");
  }

  @Test
  void refusesToUpdateAJob() {
    cli.service("batch", 1, on("shop"), "Mode: {ReplicatedJob: {}}");
    assertRefused(1, MODULE, move("stop"), "job_attached", "batch");
  }

  @Test
  void aContainerOfThisNodeIsCarriedOverAndOneOfAnotherIsNamed() {
    cli.container(1, "near", "shop", "{Aliases: ['close']}");
    cli.container(2, "far", "shop");
    assertRefused(1, MODULE, move("refuse"), "network_in_use", "n2");
    cli.send(2, "DELETE /containers/far?force=true", "{}");
    remember();
    engine.run(1, MODULE, move("refuse")).changed();
    assertThat(subnet(truth.network(1, "shop"))).isEqualTo(NEW);
    assertIntact();
  }

  @Test
  void aRunningContainerOnAnOverlayUnderServicesMustBeDisconnectedFirst() {
    cli.service("api", 1, on("shop"));
    cli.container(2, "far", "shop");
    assertRefused(1, MODULE, move("stop"), "network_in_use", "n2");
  }

  @Test
  void aRemovalWaitsForTheTasksOfAServiceThatHasJustGone() {
    cli.service("api", 3, on("shop"));
    cli.send(1, "DELETE /services/api", "{}");
    engine.run(1, MODULE, "{name: 'shop', state: 'absent'}").changed();
    assertThat(truth.overlay("shop").isMissingNode()).isTrue();
    assertThat(truth.network(2, "shop").isMissingNode()).isTrue();
  }

  @Test
  void onlyAnAttachableOverlayTakesAStandaloneContainer() {
    cli.overlay("closed", "10.62.0.0/24");
    cli.container(1, "tool", "bridge");
    assertRefused(1, MODULE, "{name: 'closed', connected: ['tool']}", "cannot_connect", "tool");
    assertRefused(1, MODULE, "{name: 'ingress', connected: ['tool']}", "cannot_connect", "tool");
    engine.run(1, MODULE, "{name: 'shop', connected: ['tool']}").changed();
    assertThat(truth.endpoints(1, "shop")).contains("tool");
  }

  @Test
  void theIngressNetworkStaysIngressAndEveryNodeHoldsIt() {
    cli.service("web", 2, port(8080));
    remember();
    engine
        .run(1, MODULE, args("name: 'ingress', strategy: 'stop'", poolKey(NEW_INGRESS)))
        .changed();
    assertThat(ingressSubnet()).isEqualTo(NEW_INGRESS);
    assertIntact();
  }
}
