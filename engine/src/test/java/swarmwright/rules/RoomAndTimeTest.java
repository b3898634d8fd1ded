package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.constraint;
import static swarmwright.fake.FakeCli.on;
import static swarmwright.fake.FakeCli.port;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import swarmwright.lab.Answer;

/** A task that needs much of its node, or long to start, is moved or refused. A node has 100. */
class RoomAndTimeTest extends OnAFakeSwarm {
  private static final String INGRESS = "swarm_ingress";
  private static final String BRIDGE = "swarm_gwbridge";
  private static final String ON_N2 = constraint("node.hostname==n2");
  private static final String START_FIRST = "UpdateConfig: {Parallelism: 1, Order: 'start-first'}";
  private static final String HOST_PORT =
      "EndpointSpec: {Ports: [{Protocol: 'tcp', TargetPort: 80, PublishedPort: 80, PublishMode:"
          + " 'host'}]}";

  private static String reserving(String resources) {
    return "TaskTemplate: {Resources: {Reservations: {" + resources + "}}}";
  }

  private static String memory(int share) {
    return reserving("MemoryBytes: " + share);
  }

  private static String checked(String timing) {
    return "TaskTemplate: {ContainerSpec: {Image: 'app', Healthcheck: {Test: ['CMD', 'true'], "
        + timing.replaceAll("(\\d+)s", "$1000000000")
        + "}}}";
  }

  private String moveBy(String strategy) {
    return args(subnetKey(NEW_INGRESS), "strategy: '" + strategy + "'", "nodes: " + swarm.hosts());
  }

  private static String rebuild(String more) {
    return args(subnetKey(NEW_BRIDGE), managerKey(1), more);
  }

  private Answer assertDone(int node, String module, String request) {
    remember();
    Answer answer = engine.run(node, module, request).changed();
    assertIntact();
    return answer;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "rolling | MemoryBytes: 60",
        "detour | NanoCPUs: 60",
        "rolling | GenericResources: [{DiscreteResourceSpec: {Kind: 'gpu', Value: 60}}]"
      })
  void aTaskThatDoesNotFitTwiceStopsFirstAndThePlanSaysSo(String strategy, String resources) {
    cli.service("big", 1, port(8080), ON_N2, reserving(resources));
    assertThat(engine.check(1, INGRESS, moveBy(strategy)).warnings())
        .contains("The only task of service big");
    assertDone(1, INGRESS, moveBy(strategy));
  }

  @Test
  void aTaskThatFitsTwiceIsNeverDown() {
    cli.service("small", 1, port(8080), ON_N2, memory(50));
    cli.service("free", 1, port(8081), memory(50));
    assertThat(assertDone(1, INGRESS, moveBy("rolling")).warnings()).doesNotContain("free");
  }

  @Test
  void itsOwnOrderCannotMakeRoom() {
    cli.service("agent", 0, "Mode: {Global: {}}", port(8080), memory(60), START_FIRST);
    assertDone(1, INGRESS, moveBy("rolling"));
  }

  @Test
  void aSuccessorWaitsForTheRoomOfATaskThatIsSlowToStop() {
    String slow = "TaskTemplate: {ContainerSpec: {Image: 'app', StopGracePeriod: 30000000000}}";
    cli.service("pair", 2, port(8080), ON_N2, memory(50), slow);
    assertDone(1, INGRESS, moveBy("rolling"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"stop", "rolling"})
  void aWaitingTaskIsNotLetIntoThePlaceOfOneThatRuns(String strategy) {
    cli.service("rival", 0, ON_N2, memory(60));
    cli.service("big", 1, port(8080), ON_N2, memory(60));
    cli.editService("rival", spec -> spec.withObject("/Mode/Replicated").put("Replicas", 1));
    swarm.settle();
    assertRefused(1, INGRESS, moveBy(strategy), "nowhere_to_run", "service rival");
    assertRefused(2, BRIDGE, rebuild("allow_downtime: true"), "nowhere_to_run", "service rival");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDrainIsDowntimeWhereTheOtherNodesAreFull(boolean byPort) {
    String claim = byPort ? HOST_PORT : memory(60);
    cli.service("ballast", 2, constraint("node.hostname!=n2"), claim);
    cli.service("big", 1, claim);
    assertRefused(2, BRIDGE, rebuild(""), "nowhere_to_run", "downtime:big");
    assertDone(2, BRIDGE, rebuild("accept: ['downtime:big']"));
  }

  @Test
  void aServiceThatKeepsOtherTasksNeedsNoRoomDuringADrain() {
    cli.service("big", 3, memory(60));
    assertDone(2, BRIDGE, rebuild(""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "stop | StartPeriod: 300s",
        "rolling | Interval: 60s, Retries: 5",
        "detour | StartPeriod: 300s",
        "drain | StartPeriod: 300s"
      })
  void aTaskHasAsLongToStartAsItsHealthCheckGivesIt(String strategy, String timing) {
    cli.overlay("shop", "10.60.0.0/24");
    cli.service("slow", 3, port(8080), on("shop"), checked(timing));
    swarm.workload("slow").startIn(Duration.ofSeconds(200));
    if (strategy.equals("drain")) {
      assertDone(2, BRIDGE, rebuild(""));
    } else {
      assertDone(1, INGRESS, moveBy(strategy));
    }
  }

  @Test
  void butNoLonger() {
    cli.service("slow", 1, port(8080), checked("StartPeriod: 300s"));
    swarm.workload("slow").hang();
    engine.run(1, INGRESS, moveBy("rolling")).failed("rolled_back", "slow");
  }

  @Test
  void aFirstCheckThatComesAfterTheTimeoutIsRefused() {
    cli.service("slow", 3, port(8080), checked("Interval: 3600s"));
    assertRefused(1, INGRESS, moveBy("stop"), "slow_to_start", "slow", "3600 s");
    assertRefused(2, BRIDGE, rebuild(""), "slow_to_start", "slow");
  }
}
