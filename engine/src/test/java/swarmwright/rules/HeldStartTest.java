package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static swarmwright.fake.FakeCli.port;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import swarmwright.fake.FakeCli;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeEngine.Fault;
import swarmwright.lab.Answer;

/**
 * A service that was held behaves afterwards like one that was never touched: its tasks have its
 * own placement.
 */
class HeldStartTest extends OnAFakeSwarm {
  private static final String DATA = "{Type: 'volume', Source: 'data', Target: '/data'}";
  private static final String FILES =
      "{Type: 'bind', Source: '/srv/site', Target: '/www', ReadOnly: true}";

  /** The service runs on the nodes from 2 to {@code lastNode}, of four. */
  private record Shape(String mount, int replicas, int lastNode, String placement) {}

  private record Work(int node, String module, String args) {}

  private static final Shape DATABASE = new Shape(DATA, 1, 2, "");
  private static final Shape MIRRORS = new Shape(DATA, 2, 3, "Placement: {},");
  private static final List<Shape> SHAPES =
      List.of(
          DATABASE,
          MIRRORS,
          new Shape(DATA, 2, 2, ""),
          new Shape(
              DATA,
              2,
              3,
              "Placement: {Preferences: [{Spread: {SpreadDescriptor: 'node.labels.zone'}}]},"),
          new Shape(FILES, 1, 2, ""),
          new Shape(FILES, 3, 3, "Placement: {},"));

  private static Work ingress(String strategy) {
    return new Work(
        1,
        "swarm_ingress",
        args(
            "strategy: '"
                + strategy
                + "', nodes: ['tcp://n2:2375', 'tcp://n3:2375', 'tcp://n4:2375']",
            subnetKey(NEW_INGRESS)));
  }

  private static Work rebuild(String strategy) {
    return new Work(
        2,
        "swarm_gwbridge",
        args(
            subnetKey(NEW_BRIDGE),
            managerKey(1),
            "allow_downtime: true, strategy: '" + strategy + "'"));
  }

  static Stream<Arguments> everyShapeAndWork() {
    return SHAPES.stream()
        .flatMap(
            shape ->
                Stream.of(
                        ingress("stop"),
                        ingress("rolling"),
                        ingress("detour"),
                        rebuild("restart"),
                        rebuild("rejoin"))
                    .map(work -> Arguments.of(shape, work)));
  }

  private void deploy(Shape shape) {
    form(4, 1);
    List<Integer> others =
        IntStream.rangeClosed(1, 4)
            .filter(node -> node == 1 || node > shape.lastNode())
            .boxed()
            .toList();
    others.forEach(node -> cli.availability(node, "pause"));
    cli.service(
        "db",
        shape.replicas(),
        "TaskTemplate: {"
            + shape.placement()
            + " ContainerSpec: {Image: 'db', Mounts: ["
            + shape.mount()
            + "]}}",
        port(5432));
    others.forEach(node -> cli.availability(node, "active"));
    remember();
  }

  private void assertAsIfUntouched(Shape shape, List<Integer> homes, String when) {
    swarm.settle();
    assertThat(swarm.workload("db").starts()).as(when).isSubsetOf(homes);
    assertThat(truth.deafToPorts("db")).as(when).isEmpty();
    if (shape.mount().equals(DATA)) {
      assertThat(truth.runningOn("db")).as(when).isEqualTo(homes);
    }
    assertIntact();
  }

  @ParameterizedTest
  @MethodSource("everyShapeAndWork")
  void itsTasksStayOnTheirNodesAndFollowALaterChangeOfPorts(Shape shape, Work work) {
    deploy(shape);
    List<Integer> homes = truth.runningOn("db");
    engine.run(work.node(), work.module(), work.args()).changed();
    assertAsIfUntouched(shape, homes, "with no kill");
    int starts = swarm.workload("db").starts().size();
    cli.editService(
        "db", spec -> spec.withObject("/EndpointSpec/Ports/0").put("PublishedPort", 5433));
    swarm.pass(Duration.ofSeconds(30));
    assertThat(swarm.workload("db").starts()).hasSize(starts + shape.replicas());
  }

  static Stream<Arguments> killed() {
    return Stream.of(
        Arguments.of(MIRRORS, ingress("rolling")),
        Arguments.of(SHAPES.get(4), ingress("rolling")),
        Arguments.of(SHAPES.get(5), rebuild("restart")));
  }

  @ParameterizedTest
  @MethodSource("killed")
  void theSameHoldsAcrossAKillAfterAnyWrite(Shape shape, Work work) {
    deploy(shape);
    List<Integer> homes = truth.runningOn("db");
    engine.run(work.node(), work.module(), work.args()).changed();
    for (int write = engine.writes().size(); write > 0; write--) {
      deploy(shape);
      engine
          .fault(Fault.KILL_AFTER, FakeEngine.WRITE, write)
          .runUntilKilled(work.node(), work.module(), work.args());
      swarm.pass(Duration.ofSeconds(30));
      Answer next = engine.run(work.node(), work.module(), work.args());
      assertThat(next.status()).as(next.toString()).isZero();
      assertAsIfUntouched(shape, homes, "with a kill after write " + write);
    }
  }

  static Stream<Arguments> restarts() {
    return Stream.of(
        Arguments.of(DATABASE, ingress("stop"), 1),
        Arguments.of(DATABASE, ingress("rolling"), 2),
        Arguments.of(DATABASE, rebuild("restart"), 1),
        Arguments.of(MIRRORS, ingress("stop"), 2),
        Arguments.of(MIRRORS, rebuild("restart"), 1));
  }

  @ParameterizedTest
  @MethodSource("restarts")
  void thatCostsNoFurtherRestart(Shape shape, Work work, int starts) {
    deploy(shape);
    engine.run(work.node(), work.module(), work.args()).changed();
    assertThat(swarm.workload("db").starts()).hasSize(shape.replicas() + starts);
  }

  @Test
  void aRollingRestartOverSeveralNodesNeedsOneMoreAndThePlanSaysSo() {
    deploy(MIRRORS);
    Work work = ingress("rolling");
    assertThat(engine.check(1, work.module(), work.args()).json().path("plan").toString())
        .contains("Restart the tasks of service db once more");
    engine.when(() -> truth.runningOn("db").isEmpty(), () -> fail("both tasks were down at once"));
    engine.run(1, work.module(), work.args()).changed();
    assertThat(swarm.workload("db").starts()).hasSize(8);
  }

  @ParameterizedTest
  @CsvSource({"rolling, 2", "detour, 2", "detour, 3", "rolling, 4"})
  void aServiceThatReadsFilesOnSeveralNodesIsNeverWithoutATask(String strategy, int replicas) {
    deploy(new Shape(FILES, replicas, 3, ""));
    // The scheduler then prefers node 3, and two tasks meet there in their second restart.
    cli.service("ballast", 6, FakeCli.constraint("node.hostname==n2"));
    List<Integer> counts = new ArrayList<>();
    engine.when(() -> !counts.add(truth.runningOn("db").size()), () -> {});
    Work work = ingress(strategy);
    engine.run(work.node(), work.module(), work.args()).changed();
    assertThat(counts).isNotEmpty().doesNotContain(0);
  }

  @Test
  void aNodeThatTheOperatorHasPausedStaysPaused() {
    deploy(DATABASE);
    cli.availability(4, "pause");
    remember();
    Work work = ingress("stop");
    engine.run(1, work.module(), work.args()).changed();
    assertAsIfUntouched(DATABASE, List.of(2), "with a paused node");
  }

  @Test
  void theAuditNamesTheNodesThatAKilledRunHasLeftPaused() {
    deploy(DATABASE);
    Work work = ingress("stop");
    engine
        .killWhen(() -> truth.availability(4).equals("pause"))
        .runUntilKilled(1, work.module(), work.args());
    assertThat(
            engine
                .run(1, "swarm_network_info", "{}")
                .json()
                .path("findings")
                .findValuesAsText("id"))
        .contains("hold_left:n4");
  }

  @Test
  void aTaskWhoseNodeDiesInItsRoundGoesNowhereElse() {
    deploy(DATABASE);
    Work work = ingress("stop");
    engine.when(() -> truth.availability(4).equals("pause"), () -> takeDown(2));
    engine
        .run(1, work.module(), work.args().replaceAll("nodes: \\[.*], ", ""))
        .failed("incomplete", "holds it there");
    swarm.settle();
    assertThat(swarm.workload("db").starts()).containsOnly(2);
    assertThat(truth.availability(4)).isEqualTo("active");
  }
}
