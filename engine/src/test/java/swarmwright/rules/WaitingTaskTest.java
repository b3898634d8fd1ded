package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.constraint;
import static swarmwright.fake.FakeCli.on;
import static swarmwright.fake.FakeCli.port;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeEngine.Fault;
import swarmwright.lab.Answer;

/**
 * A task that was waiting for a node before a run still starts by itself once a node can take it.
 */
class WaitingTaskTest extends OnAFakeSwarm {
  private static final String ONE_ON_EACH_FAST_NODE =
      "TaskTemplate: {Placement: {MaxReplicas: 1, Constraints: ['node.labels.disk==fast']}}";

  private JsonNode ownSpec;

  /** Of three tasks, {@code running} have a node. */
  private void deploy(int running, String order) {
    form(3, 1);
    for (int node = 1; node <= running; node++) {
      cli.label(node, "disk", "fast");
    }
    cli.service(
        "picky",
        3,
        ONE_ON_EACH_FAST_NODE,
        port(8080),
        "UpdateConfig: {Parallelism: 1, Order: '" + order + "'}");
    ownSpec = truth.service("picky").path("Spec").deepCopy();
  }

  private Answer move(String strategy, String subnet) {
    return engine.run(1, "swarm_ingress", request(strategy, subnet));
  }

  private static String request(String strategy, String subnet) {
    return args(
        "strategy: '" + strategy + "', nodes: ['tcp://n2:2375', 'tcp://n3:2375']",
        subnetKey(subnet));
  }

  private void assertStartsOnceItCan(String when) {
    swarm.settle();
    assertThat(truth.service("picky").path("Spec")).as(when).isEqualTo(ownSpec);
    for (int node = 1; node <= 3; node++) {
      cli.label(node, "disk", "fast");
    }
    swarm.settle();
    assertThat(truth.runningOn("picky")).as(when).containsExactlyInAnyOrder(1, 2, 3);
    truth.assertHealthy();
  }

  @ParameterizedTest
  @CsvSource({
    "stop, 0, stop-first",
    "stop, 1, stop-first",
    "stop, 1, start-first",
    "rolling, 0, stop-first",
    "rolling, 0, start-first",
    "rolling, 1, stop-first",
    "rolling, 2, start-first",
    "detour, 0, stop-first",
    "detour, 2, stop-first"
  })
  void itStartsByItselfAndTheSpecEndsUnchanged(String strategy, int running, String order) {
    deploy(running, order);
    assertThat(move(strategy, NEW_INGRESS).changed().warnings())
        .contains("service picky still has no node. It starts by itself")
        .doesNotContain("--force");
    assertStartsOnceItCan("with no kill");
  }

  @ParameterizedTest
  @ValueSource(strings = {"rolling", "detour"})
  void theOtherTasksAreRestartedInTurn(String strategy) {
    deploy(2, "stop-first");
    List<Integer> counts = new ArrayList<>();
    engine.when(() -> !counts.add(truth.runningOn("picky").size()), () -> {});
    move(strategy, NEW_INGRESS).changed();
    assertThat(counts).contains(1, 2).doesNotContain(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"rolling", "detour"})
  void aGlobalServiceIsMovedAndStartsOnTheLastNodeOnceItsPortIsFree(String strategy) {
    String hostPort = "{PublishMode: 'host', Protocol: 'tcp', TargetPort: 80, PublishedPort: 9000}";
    cli.service(
        "squatter",
        1,
        constraint("node.hostname==n3"),
        "EndpointSpec: {Ports: [" + hostPort + "]}");
    cli.service(
        "agent",
        0,
        "Mode: {Global: {}}",
        "EndpointSpec: {Ports: ["
            + hostPort
            + ", {PublishMode: 'ingress', Protocol: 'tcp', TargetPort: 80, PublishedPort: 8080}]}");
    JsonNode own = truth.service("agent").path("Spec").deepCopy();
    assertThat(truth.runningOn("agent")).containsExactlyInAnyOrder(1, 2);

    move(strategy, NEW_INGRESS).changed();

    assertThat(truth.service("agent").path("Spec")).isEqualTo(own);
    cli.send(1, "DELETE /services/squatter", "{}");
    swarm.settle();
    assertThat(truth.runningOn("agent")).containsExactlyInAnyOrder(1, 2, 3);
  }

  @Test
  void aCountOfReplicasThatIsSetMeanwhileStays() {
    deploy(2, "stop-first");
    engine.after(
        "POST /networks/create",
        1,
        () ->
            cli.editService(
                "picky", spec -> spec.withObject("/Mode/Replicated").put("Replicas", 1)));
    move("rolling", NEW_INGRESS).changed();
    assertThat(truth.service("picky").at("/Spec/Mode/Replicated/Replicas").asInt()).isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {"stop", "rolling", "detour"})
  void thePlanNamesItAndItDoesNotHoldUpTheOthers(String strategy) {
    cli.service("picky", 3, port(8080), constraint("node.labels.disk==fast"));
    cli.service("web", 2, port(8081));
    String request = request(strategy, NEW_INGRESS).replace("{", "{wait_timeout: 3600, ");
    assertThat(engine.check(1, "swarm_ingress", request).changed().warnings())
        .contains("No node can take a task of service picky");
    Duration start = swarm.time.uptime();
    engine.run(1, "swarm_ingress", request).changed();
    assertThat(swarm.time.uptime().minus(start)).isLessThan(Duration.ofMinutes(5));
  }

  @Test
  void theTasksThatRunAreStartedOnlyOnce() {
    deploy(2, "stop-first");
    move("stop", NEW_INGRESS).changed();
    swarm.settle();
    assertThat(swarm.workload("picky").starts()).containsExactlyInAnyOrder(1, 2, 1, 2);
  }

  @ParameterizedTest
  @CsvSource({
    "stop," + NEW_INGRESS,
    "stop," + OLD_INGRESS,
    "rolling," + NEW_INGRESS,
    "rolling," + OLD_INGRESS
  })
  void theSameHoldsAcrossAKillAfterAnyWriteWhetherTheWorkIsFinishedOrUndone(
      String strategy, String then) {
    deploy(1, "start-first");
    move(strategy, NEW_INGRESS).changed();
    for (int write = engine.writes().size(); write > 0; write--) {
      deploy(1, "start-first");
      engine
          .fault(Fault.KILL_AFTER, FakeEngine.WRITE, write)
          .runUntilKilled(1, "swarm_ingress", request(strategy, NEW_INGRESS));
      swarm.pass(Duration.ofSeconds(30));
      Answer next = move(strategy, then);
      assertThat(next.status()).as(next.toString()).isZero();
      assertStartsOnceItCan("with a kill after write " + write);
    }
  }

  @Test
  void theSameHoldsIfTheLeaderIsLostAtAnyWrite() {
    deploy(1, "stop-first");
    move("stop", NEW_INGRESS).changed();
    for (int write = engine.writes().size(); write > 0; write--) {
      deploy(1, "stop-first");
      engine.fault(Fault.LEADER_LOST, FakeEngine.WRITE, write);
      move("stop", NEW_INGRESS).changed();
      assertStartsOnceItCan("with no leader at write " + write);
    }
  }

  @Test
  void theUpdateThatWaitsForANodeIsNoObstacleToTheNextRunAndNoVersionToLose() {
    deploy(1, "stop-first");
    move("stop", NEW_INGRESS).changed();
    assertThat(truth.service("picky").at("/UpdateStatus/State").asText()).isEqualTo("updating");
    assertThat(move("stop", "10.41.0.0/24").changed().warnings()).doesNotContain("rollback");
    assertStartsOnceItCan("after two runs");
  }

  @Test
  void anUpdateOfSomebodyElsesIsStillAnObstacle() {
    deploy(1, "stop-first");
    move("stop", NEW_INGRESS).changed();
    cli.editService(
        "picky", spec -> spec.withObject("/TaskTemplate/ContainerSpec").put("Image", "app:2"));
    assertRefused(1, "swarm_ingress", request("stop", OLD_INGRESS), "update_in_progress", "picky");
  }

  @Test
  void aDeployThatIsUnderWayIsNotHurriedAndItsWaitingTaskIsNamedWithTheCure() {
    cli.overlay("shop", "10.60.0.0/24");
    cli.service(
        "wide",
        4,
        on("shop"),
        "TaskTemplate: {Placement: {MaxReplicas: 1}}",
        "UpdateConfig: {Parallelism: 1, Delay: 3600000000000}");
    engine.when(
        () -> truth.runningOn("wide").size() == 3 && isAttached("wide"),
        () ->
            cli.editService(
                "wide",
                spec -> spec.withObject("/TaskTemplate/ContainerSpec").put("Image", "app:2")));
    List<Integer> starts = new ArrayList<>();
    engine.after("DELETE /configs/", 1, () -> starts.addAll(swarm.workload("wide").starts()));
    Answer answer =
        engine.run(
            1, "docker_network", args("name: 'shop', strategy: 'stop'", poolKey("10.61.0.0/24")));
    assertThat(answer.warnings()).contains("docker service update --force wide");
    assertThat(starts).as("3 before, 3 after, 1 deployed").hasSize(7);
    assertThat(truth.service("wide").toString()).doesNotContain("swarmwright");
  }

  @Test
  void aServiceThatARunNeverCameToUpdateIsNotSaidToNeedHelp() {
    cli.overlay("shop", "10.60.0.0/24");
    cli.service("idle", 1, port(8082), on("shop"), constraint("node.labels.zone==b"));
    cli.service("web", 2, port(8081));
    engine.fault(Fault.REJECTED, "POST /networks/create", 1);
    assertThat(move("detour", NEW_INGRESS).failed("detour_unusable").warnings())
        .doesNotContain("--force");
    assertThat(truth.service("idle").has("PreviousSpec")).isFalse();
  }

  @Test
  void aServiceWithNoWaitingTaskKeepsNoTraceInItsPreviousSpec() {
    deploy(0, "stop-first");
    cli.service("web", 2, port(8081), constraint("node.role==worker"));
    move("stop", NEW_INGRESS).changed();
    assertThat(truth.service("web").path("PreviousSpec"))
        .isEqualTo(truth.service("web").path("Spec"));
  }

  @Test
  void aServiceThatADrainHoldsGetsItsWaitingTaskBackToo() {
    cli.label(2, "disk", "fast");
    cli.label(3, "disk", "fast");
    cli.availability(3, "pause");
    cli.service(
        "db",
        3,
        "TaskTemplate: {Placement: {MaxReplicas: 1, Constraints: ['node.labels.disk==fast']},"
            + " ContainerSpec: {Image: 'db', Mounts: [{Type: 'volume', Source: 'data', Target:"
            + " '/data'}]}}");
    engine
        .run(
            2, "swarm_gwbridge", args(subnetKey(NEW_BRIDGE), managerKey(1), "allow_downtime: true"))
        .changed();
    swarm.settle();
    cli.availability(3, "active");
    cli.label(1, "disk", "fast");
    swarm.settle();
    assertThat(truth.runningOn("db")).containsExactlyInAnyOrder(1, 2, 3);
  }

  private boolean isAttached(String service) {
    return truth.service(service).at("/Spec/Labels/swarmwright.state").asText().equals("attached");
  }
}
