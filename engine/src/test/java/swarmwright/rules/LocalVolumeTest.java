package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.constraint;
import static swarmwright.fake.FakeCli.on;
import static swarmwright.fake.FakeCli.port;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeEngine.Fault;
import swarmwright.lab.Answer;

/** A task with a local named volume comes back on its own node, here the busiest. */
class LocalVolumeTest extends OnAFakeSwarm {
  private static final String VOLUME =
      "TaskTemplate: {Placement: {}, ContainerSpec: {Image: 'db', Mounts: [{Type: 'volume', Source:"
          + " 'data', Target: '/data'}]}}";

  private record Work(int node, String module, String args) {}

  static Stream<Work> replacements() {
    return Stream.of("stop", "rolling", "detour")
        .map(strategy -> "strategy: '" + strategy + "', nodes: ['tcp://n2:2375', 'tcp://n3:2375']")
        .flatMap(
            strategy ->
                Stream.of(
                    new Work(1, "swarm_ingress", args(strategy, subnetKey(NEW_INGRESS))),
                    new Work(
                        1,
                        "docker_network",
                        args(strategy, "name: 'shop'", poolKey("10.61.0.0/24")))));
  }

  static Stream<Work> rebuilds() {
    return Stream.of("restart", "rejoin")
        .map(
            strategy ->
                new Work(
                    2,
                    "swarm_gwbridge",
                    rebuild("allow_downtime: true, strategy: '" + strategy + "'")));
  }

  private static String rebuild(String more) {
    return args(subnetKey(NEW_BRIDGE), managerKey(1), more);
  }

  private void deploy() {
    form(3, 1);
    cli.overlay("shop", "10.60.0.0/24");
    cli.availability(1, "pause");
    cli.service("db", 1, VOLUME, port(5432), on("shop"));
    cli.availability(1, "active");
    cli.service("busy", 3, constraint("node.hostname==n2"));
    cli.editService("busy", spec -> spec.withObjectProperty("TaskTemplate").remove("Placement"));
    cli.editService("busy", spec -> {});
    assertThat(truth.runningOn("db")).containsExactly(2);
    remember();
  }

  private void assertNeverLeftItsNode(String when) {
    swarm.settle();
    assertThat(swarm.workload("db").starts())
        .as("the nodes that db ran on, " + when)
        .containsOnly(2);
    assertThat(truth.deafToPorts("db")).as(when).isEmpty();
    assertIntact();
  }

  @ParameterizedTest
  @MethodSource({"replacements", "rebuilds"})
  void itNeverRunsElsewhereAndItsSpecEndsUnchanged(Work work) {
    deploy();
    engine.run(work.node(), work.module(), work.args()).changed();
    assertNeverLeftItsNode("with no kill");
  }

  @ParameterizedTest
  @MethodSource({"replacements", "rebuilds"})
  void theSameHoldsAcrossAKillAfterAnyWrite(Work work) {
    deploy();
    engine.run(work.node(), work.module(), work.args()).changed();
    for (int write = engine.writes().size(); write > 0; write--) {
      deploy();
      engine
          .fault(Fault.KILL_AFTER, FakeEngine.WRITE, write)
          .runUntilKilled(work.node(), work.module(), work.args());
      swarm.pass(Duration.ofSeconds(30));
      Answer next = engine.run(work.node(), work.module(), work.args());
      assertThat(next.status()).as(next.toString()).isZero();
      assertNeverLeftItsNode("with a kill after write " + write);
    }
  }

  /** Its node's daemon dies as the services return, and is back after {@code outage}. */
  private Answer moveTheOverlayAsItsNodeDies(Duration outage) {
    deploy();
    Duration end = swarm.time.uptime().plus(outage);
    engine.after("POST /networks/create", 1, swarm.node(2)::stop);
    engine.when(() -> swarm.time.uptime().compareTo(end) > 0, swarm.node(2)::start);
    return engine.run(
        1, "docker_network", args("name: 'shop', strategy: 'rolling'", poolKey("10.61.0.0/24")));
  }

  @Test
  void itsNodeIsWaitedForIfThatGoesDownForAWhile() {
    moveTheOverlayAsItsNodeDies(Duration.ofSeconds(90)).changed();
    assertNeverLeftItsNode("with its node down for a while");
  }

  @Test
  void itStaysHeldIfItsNodeStaysDownAndStartsThereByItselfLater() {
    moveTheOverlayAsItsNodeDies(Duration.ofDays(1))
        .failed("incomplete", "service db", "run this again");
    swarm.settle();
    assertThat(truth.runningOn("db")).isEmpty();
    swarm.node(2).start();
    swarm.settle();
    assertThat(truth.runningOn("db")).containsExactly(2);
    assertThat(swarm.workload("db").starts()).containsOnly(2);
  }

  static Stream<Work> laterRuns() {
    return Stream.of(
        new Work(
            1,
            "docker_network",
            args("name: 'shop', strategy: 'rolling'", poolKey("10.61.0.0/24"))),
        new Work(1, "swarm_ingress", "{}"),
        new Work(1, "swarm_gwbridge", "{}"),
        new Work(1, FakeEngine.ROLE, "{}"),
        new Work(1, "swarm_ingress", args("strategy: 'stop'", subnetKey(NEW_INGRESS))));
  }

  @ParameterizedTest
  @MethodSource("laterRuns")
  void theNextRunLiftsAHoldOnceTheTaskRunsAndTheAuditNamesItUntilThen(Work work) {
    moveTheOverlayAsItsNodeDies(Duration.ofDays(1)).failed("incomplete");
    Supplier<List<String>> findings =
        () ->
            engine
                .run(1, "swarm_network_info", "{}")
                .json()
                .path("findings")
                .findValuesAsText("id");
    assertThat(engine.run(1, "swarm_ingress", "{}").unchanged().warnings())
        .contains("Service db is still held");
    swarm.node(2).start();
    swarm.settle();
    assertThat(findings.get()).contains("hold_left:db");

    engine.run(work.node(), work.module(), work.args()).changed();
    assertNeverLeftItsNode("after the hold was lifted");
    assertThat(findings.get()).doesNotContain("hold_left:db");
    engine.run(work.node(), work.module(), work.args()).unchanged();
  }

  @Test
  void itsNodeIsWaitedForIfThatGoesDownAsItsDrainEnds() {
    deploy();
    AtomicReference<Duration> end = new AtomicReference<>(Duration.ofDays(1));
    engine.after(
        "POST /nodes/.*",
        2,
        () -> {
          swarm.node(2).stop();
          end.set(swarm.time.uptime().plusSeconds(90));
        });
    engine.when(() -> swarm.time.uptime().compareTo(end.get()) > 0, swarm.node(2)::start);
    engine.run(2, "swarm_gwbridge", rebuild("allow_downtime: true")).changed();
    assertNeverLeftItsNode("with its node down for a while");
  }

  @Test
  void anotherNodeThatIsDownIsNotWaitedFor() {
    deploy();
    engine.after(
        "POST /networks/create",
        1,
        () -> {
          cli.availability(2, "pause");
          swarm.node(3).stop();
        });
    Duration start = swarm.time.uptime();
    engine
        .run(
            1,
            "docker_network",
            args("name: 'shop', strategy: 'stop', wait_timeout: 3600", poolKey("10.61.0.0/24")))
        .failed("incomplete", "db");
    assertThat(swarm.time.uptime().minus(start)).isLessThan(Duration.ofMinutes(5));
  }

  @Test
  void twoTasksOfOneNodeAreHeldUntilBothAreBack() {
    cli.overlay("shop", "10.60.0.0/24");
    cli.availability(1, "pause");
    cli.availability(3, "pause");
    cli.service("db", 2, VOLUME, on("shop"));
    cli.availability(3, "active");
    engine.after("POST /networks/create", 1, () -> cli.availability(2, "pause"));
    Answer answer =
        engine.run(
            1,
            "docker_network",
            args("name: 'shop', strategy: 'rolling'", poolKey("10.61.0.0/24")));
    swarm.settle();
    assertThat(swarm.workload("db").starts()).containsOnly(2);
    answer.failed("incomplete", "holds it there");
  }

  @Test
  void aTaskThatKeepsFailingSinceItsRestartStaysHeld() {
    cli.overlay("shop", "10.60.0.0/24");
    cli.availability(1, "pause");
    cli.availability(3, "pause");
    cli.service("db", 2, VOLUME, on("shop"), "UpdateConfig: {FailureAction: 'continue'}");
    cli.availability(3, "active");
    AtomicBoolean isSick = new AtomicBoolean();
    swarm.workload("db").failWhile(isSick::get, "task: non-zero exit (1)");
    engine.after("POST /networks/create", 1, () -> isSick.set(true));
    Answer answer =
        engine.run(
            1,
            "docker_network",
            args("name: 'shop', strategy: 'rolling'", poolKey("10.61.0.0/24")));
    isSick.set(false);
    swarm.settle();
    assertThat(swarm.workload("db").starts()).containsOnly(2);
    answer.failed("incomplete", "holds it there");
  }

  @Test
  void aTaskThatFailsOnceJustBeforeItsPinIsLiftedIsWaitedFor() {
    deploy();
    AtomicInteger looks = new AtomicInteger();
    engine.when(
        () -> swarm.workload("db").starts().size() == 2 && looks.incrementAndGet() == 4,
        () -> {
          swarm.node(2).restart();
          swarm.pass(Duration.ofSeconds(1));
        });
    engine
        .run(1, "docker_network", args("name: 'shop', strategy: 'stop'", poolKey("10.61.0.0/24")))
        .changed();
    assertThat(swarm.workload("db").starts()).hasSizeGreaterThan(2);
    assertNeverLeftItsNode("with a restart of its daemon");
  }

  @Test
  void drainingItsNodeIsDowntime() {
    deploy();
    Answer answer = engine.run(2, "swarm_gwbridge", rebuild(""));
    assertNeverLeftItsNode("without allow_downtime");
    answer.refused("nowhere_to_run", "db");
    assertRefused(2, "swarm_gwbridge", rebuild(""), "nowhere_to_run", "db");
  }

  @Test
  void volumesThatAreNamedBySlotAreNotSwappedByAStop() {
    String bySlot = VOLUME.replace("'data'", "'data-{{.Task.Slot}}'");
    cli.service("db", 3, bySlot, port(5432), constraint("node.hostname==n2"));
    String stop = args("strategy: 'stop'", subnetKey(NEW_INGRESS));
    engine.check(1, "swarm_ingress", stop).changed();

    // Docker gives up the slot whose task does not run, which is the first.
    swarm.workload("db").hang();
    cli.send(
        2,
        "POST /containers/"
            + cli.send(2, "GET /containers/json", "{}").at("/0/Id").asText()
            + "/stop",
        "{}");
    swarm.pass(Duration.ofSeconds(10));
    cli.editService("db", spec -> spec.withObject("/Mode/Replicated").put("Replicas", 2));
    swarm.workload("db").heal();
    swarm.settle();
    assertRefused(1, "swarm_ingress", stop, "local_data", "slots 2 and 3", "rolling");
    engine.run(1, "swarm_ingress", stop.replace("stop", "rolling")).changed();
  }

  @Test
  void volumesOfSingleTasksOnSeveralNodesAreRefusedAndOthersAreHeldThere() {
    cli.service("shards", 2, VOLUME.replace("'data'", "'data-{{.Task.Slot}}'"), port(5432));
    String stop = args("strategy: 'stop'", subnetKey(NEW_INGRESS));
    assertRefused(1, "swarm_ingress", stop, "local_data", "shards");

    form(3, 1);
    cli.availability(1, "pause");
    cli.service("mirrors", 2, VOLUME, port(5432));
    cli.availability(1, "active");
    engine.run(1, "swarm_ingress", stop).changed();
    assertThat(swarm.workload("mirrors").starts()).containsExactlyInAnyOrder(2, 3, 2, 3);
  }

  @Test
  void itsNodeDoesNotLeaveWithoutForce() {
    deploy();
    assertRefused(2, "swarm_member", args("state: 'left'", managerKey(1)), "local_data", "db");
  }
}
