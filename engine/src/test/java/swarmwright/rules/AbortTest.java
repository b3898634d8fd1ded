package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static swarmwright.fake.FakeEngine.ROLE;
import static swarmwright.fake.FakeEngine.WRITE;
import static swarmwright.fake.FakeTruth.subnet;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeEngine.Fault;
import swarmwright.fake.FakeSwarm;
import swarmwright.fake.FakeTruth;
import swarmwright.lab.Answer;

/** The playbook abort, with no variables, after a kill at any write. */
class AbortTest extends InAPlay {
  static final String ABORT = "role: {action: 'abort'}";
  private static final int POINTS = Integer.getInteger("swarmwright.tries", 5);
  private static final String REBUILD =
      "only: 2, gwbridge: {subnet: '" + NEW_BRIDGE + "'}, renumber: {accept: ['downtime:db']}";

  private static Answer abort(FakeSwarm swarm) {
    Answer answer = new FakeEngine(swarm).run(1, ROLE, args(ABORT));
    assertThat(answer.status()).as(answer.msg()).isZero();
    return answer;
  }

  private static int writesOf(Trial trial) {
    FakeEngine engine = new FakeEngine(trial.swarm());
    engine.run(trial.node(), trial.module(), trial.args()).changed();
    return engine.writes().size();
  }

  private static void kill(Trial trial, int write) {
    new FakeEngine(trial.swarm())
        .fault(Fault.KILL_AFTER, WRITE, write)
        .runUntilKilled(trial.node(), trial.module(), trial.args());
  }

  private static IntStream spread(int writes) {
    return IntStream.range(0, POINTS)
        .map(point -> 1 + (2 * point + 1) * writes / (2 * POINTS))
        .distinct();
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.MATCH_ANY,
      names = {
        "INGRESS_.*",
        "OVERLAY_.*",
        "KEEP_PORTS",
        "RESTART_.*",
        "REJOIN_.*",
        "LOCAL_NETWORK",
        "IDLE_OVERLAY"
      })
  void oneChangeIsPutBackFromWhereverItWasKilled(Scenario scenario) {
    spread(writesOf(scenario.setUp(11)))
        .forEach(
            write -> {
              Trial trial = scenario.setUp(11);
              kill(trial, write);
              boolean isUnfinished =
                  new FakeTruth(trial.swarm())
                      .journals().stream().anyMatch(text -> text.contains("\"kind\""));
              abort(trial.swarm());
              if (isUnfinished) {
                assertThatCode(trial.assertUndone()::run)
                    .as("killed at write " + write)
                    .doesNotThrowAnyException();
              }
              new FakeTruth(trial.swarm()).assertHealthy();
              abort(trial.swarm()).unchanged();
            });
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"DAEMON_CONFIG", "LOCK_ONLY", "PACKED"})
  void whatTheLastReleaseLeftIsPutBack(ReleasedWork work) throws IOException {
    Trial trial = ReleasedFilesTest.killed(work);
    abort(trial.swarm()).changed();
    trial.assertUndone().run();
  }

  private static Trial renumbering() {
    return Renumberings.trial(new RandomCluster(new Random(1), 1, 1), true);
  }

  @Test
  void aRenumberingLosesOnlyTheChangeInHandEvenIfTheAbortIsKilledToo() {
    spread(writesOf(renumbering()))
        .forEach(
            write -> {
              Trial trial = renumbering();
              FakeTruth own = new FakeTruth(trial.swarm());
              JsonNode before = own.state();
              kill(trial, write);
              try {
                new FakeEngine(trial.swarm())
                    .fault(Fault.KILL_AFTER, WRITE, 2 + write % 9)
                    .run(1, ROLE, args(ABORT));
              } catch (FakeEngine.Killed expected) {
                // The next one goes on.
              }
              abort(trial.swarm());
              assertThat(own.state()).as("killed at write " + write).isEqualTo(before);
              own.assertHealthy();
              trial.runAgain(trial.args());
              trial.assertDone().run();
            });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "POST /nodes/node2/update",
        "n2 POST /networks/create",
        "n2 POST /containers/\\w+/start"
      })
  void aNodeGetsItsBridgeAndItsDocker0Back(String lastWrite) {
    deploy(2, 1);
    cli.container(2, "tool", "bridge");
    remember();
    Supplier<List<String>> subnets =
        () -> List.of(subnet(truth.gwbridge(2)), subnet(truth.network(2, "bridge")));
    List<String> before = subnets.get();
    engine
        .fault(Fault.KILL_AFTER, lastWrite, 1)
        .runUntilKilled(
            1,
            ROLE,
            args(
                "gwbridge: {restart_containers: true}",
                "renumber: {reserved_subnets: ['172.16.0.0/12'], pool: ['100.80.0.0/16']}"));

    Answer answer = abort(swarm).changed();

    assertThat(subnets.get()).isEqualTo(before);
    assertIntact();
    assertThat(answer.json().path("plan").findValuesAsText("kind").contains("restart_daemon"))
        .as("only a node that was taken apart restarts")
        .isEqualTo(lastWrite.startsWith("n2"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"DELETE /networks/", "POST /networks/create"})
  void aRenumberingThatWasKilledWhileItWasBeingUndoneStillGoesBack(String lastWrite) {
    deploy(2, 1);
    String before = subnet(truth.network(2, "bridge"));
    engine.after(
        "n2 POST /networks/create", 1, () -> swarm.node(2).reject("default-address-pools"));
    engine
        .fault(Fault.KILL_AFTER, "n2 " + lastWrite, 2)
        .runUntilKilled(
            1,
            ROLE,
            args("renumber: {reserved_subnets: ['172.16.0.0/12'], pool: ['100.80.0.0/16']}"));
    abort(swarm).changed();
    assertThat(subnet(truth.network(2, "bridge"))).isEqualTo(before);
    assertThat(subnet(truth.gwbridge(2))).isEqualTo(OLD_BRIDGE);
    assertIntact();
  }

  @Test
  void anOptionThatWasBeingAddedGoesAgain() {
    deploy(2, 1);
    engine
        .fault(Fault.KILL_AFTER, "POST /networks/create", 1)
        .runUntilKilled(1, ROLE, args("ingress: {mtu: 1400, strategy: 'stop'}"));
    abort(swarm).changed();
    assertThat(truth.overlay("ingress").path("Options").toString()).doesNotContain("1400");
    assertIntact();
  }

  @Test
  void checkModeShowsTheStepsAndWritesNothing() {
    deploy(2, 1);
    engine.fault(Fault.KILL_AFTER, "DELETE /networks/", 1).runUntilKilled(1, ROLE, args(INGRESS));
    FakeEngine check = new FakeEngine(swarm);
    Answer shown = check.check(1, ROLE, args(ABORT)).changed();
    assertThat(check.writes()).isEmpty();
    assertThat(shown.json().path("plan").toString())
        .contains(OLD_INGRESS)
        .doesNotContain(NEW_INGRESS);
    assertThat(abort(swarm).json().path("plan")).isEqualTo(shown.json().path("plan"));
  }

  @Test
  void aFailureThatKeepsTheJournalNamesTheClosedPortAndBothPlaybooks() {
    deploy(2, 1);
    engine.after("DELETE /networks/", 1, engine::killPlaybook);
    play(INGRESS)
        .failed(
            "unfinished",
            "published port 8080/tcp of web is closed",
            "swarmwright.docker.status",
            "swarmwright.docker.abort");
  }

  private void deployDatabase() {
    form(3, 1);
    cli.availability(1, "pause");
    cli.availability(3, "pause");
    cli.service(
        "db",
        1,
        "TaskTemplate: {Placement: {}, ContainerSpec: {Mounts: [{Type: 'volume', Source: 'data',"
            + " Target: '/data'}]}}");
    swarm.settle();
    cli.availability(1, "active");
    cli.availability(3, "active");
    remember();
  }

  @Test
  void downtimeThatWasAcceptedNeedsNoSecondWord() {
    deployDatabase();
    play(REBUILD).changed();
    for (int write = engine.writes().size() - 2; write > 1; write -= 2) {
      deployDatabase();
      String before = subnet(truth.gwbridge(2));
      engine.fault(Fault.KILL_AFTER, WRITE, write).runUntilKilled(1, ROLE, args(REBUILD));
      boolean isUnfinished = truth.journals().toString().contains("doomed_id");
      abort(swarm);
      assertThat(subnet(truth.gwbridge(2))).isEqualTo(isUnfinished ? before : NEW_BRIDGE);
      assertThat(truth.runningOn("db")).containsExactly(2);
      assertIntact();
    }
  }

  @Test
  void aRebuildIsGivenUpOnlyOnTheOperatorsWordAndOnlyIfItsNodeIsDown() {
    deployDatabase();
    engine
        .fault(Fault.KILL_AFTER, "n2 DELETE /networks/", 1)
        .runUntilKilled(1, ROLE, args(REBUILD));
    String word = "renumber: {accept: ['gone:n2']}";
    assertRefused(
        1, ROLE, args(ABORT, "hosts: [1, 3]", word), "hosts_missing", "include it in the play");
    takeDown(2);
    assertRefused(
        1,
        ROLE,
        args(ABORT, "hosts: [1, 3]"),
        "hosts_missing",
        "gone:n2",
        "service db",
        "without the data");

    new FakeEngine(swarm).run(1, ROLE, args(ABORT, "hosts: [1, 3]", word)).changed();

    swarm.settle();
    assertThat(truth.members()).containsExactly("n1", "n3");
    assertThat(swarm.get(1, "/configs")).isEmpty();
    assertThat(truth.service("db").path("Spec").toString())
        .contains("/data")
        .doesNotContain("node.id", "swarmwright");
    assertThat(truth.runningOn("db")).hasSize(1).doesNotContain(2);
  }

  @Test
  void aNetworkIsPutBackWithoutANodeThatIsGone() {
    deploy(3, 1);
    engine
        .fault(Fault.KILL_AFTER, "POST /networks/create", 1)
        .runUntilKilled(1, ROLE, args(INGRESS));
    takeDown(3);

    Answer answer =
        new FakeEngine(swarm)
            .run(1, ROLE, args(ABORT, "renumber: {accept: ['gone:n3']}"))
            .changed();

    assertThat(answer.warnings()).contains("n3 could not be read");
    assertThat(truth.members()).containsExactly("n1", "n2");
    assertThat(ingressSubnet()).isEqualTo(OLD_INGRESS);
    assertThat(truth.runningOn("web")).hasSize(2);
    assertThat(truth.journals()).isEmpty();
  }
}
