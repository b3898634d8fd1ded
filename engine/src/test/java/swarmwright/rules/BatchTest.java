package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import swarmwright.fake.FakeCli;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeTruth;
import swarmwright.json.Json;
import swarmwright.lab.Answer;
import swarmwright.run.Envelope;

/** Several workers are rebuilt at once. */
class BatchTest extends InARollout {
  private static final String THREE = job("", "max_unavailable: 3");

  private final List<List<Integer>> peaks = new ArrayList<>();

  /** Records each largest set of nodes that were drained together. */
  private void watch() {
    engine.when(
        () -> {
          List<Integer> now = drained();
          if (!now.isEmpty()
              && (peaks.isEmpty() || !peaks.get(peaks.size() - 1).containsAll(now))) {
            peaks.removeIf(now::containsAll);
            peaks.add(now);
          }
          return false;
        },
        () -> {});
  }

  @ParameterizedTest
  @ValueSource(strings = {"3", "'50%'"})
  void theFirstNodeGoesAloneThenWorkersInBatchesAndEachManagerAlone(String size) {
    deploy(9, 3);
    watch();
    Answer answer = play(job("", "max_unavailable: " + size)).changed();
    assertThat(peaks)
        .containsExactly(
            List.of(4), List.of(5, 6, 7), List.of(8, 9), List.of(2), List.of(3), List.of(1));
    assertThat(truth.everLostQuorum()).isFalse();
    assertThat(answer.json().path("interruptions").findValuesAsText("what"))
        .contains("n5 drained", "n7 drained");
    assertThat(answer.json().path("nodes")).hasSize(9);
    assertThat(answer.json().path("summary").toString()).contains("Moved 3 tasks by drains");
    assertAllMoved();
  }

  static Stream<String> servicesOfTwoNodes() {
    String pair = "Placement: {Constraints: ['node.labels.pair==yes']}";
    return Stream.of(
        "TaskTemplate: {" + pair + "}",
        "Mode: {Global: {}}, TaskTemplate: {" + pair + "}",
        "TaskTemplate: {"
            + pair
            + ", ContainerSpec: {Image: 'db', Mounts: [{Type: 'volume', Source: 'data', Target:"
            + " '/data'}]}}");
  }

  @ParameterizedTest
  @MethodSource("servicesOfTwoNodes")
  void aNodeWaitsIfTheBatchWouldTakeAServicesLastTasks(String spec) {
    deploy(6, 1);
    cli.label(3, "pair", "yes");
    cli.label(4, "pair", "yes");
    cli.service("pair", spec.contains("Global") ? 0 : 2, spec);
    remember();
    watch();
    play(job("accept: ['downtime:pair']", "max_unavailable: 4")).changed();
    assertThat(peaks).containsExactly(List.of(2), List.of(3), List.of(4, 5, 6), List.of(1));
    assertAllMoved();
  }

  @Test
  void aNodeThatFailsIsPutBackTheRestOfItsBatchEndsAndNoOtherBegins() {
    deploy(6, 1);
    engine.fault(FakeEngine.Fault.REJECTED, "n4 POST /networks/create", 1);
    play(THREE).failed("rolled_back", "node n4 is active and ready");
    assertThat(moved()).containsExactly(2, 3, 5);
    assertIntact();
    play(THREE).changed();
    assertAllMoved();
  }

  @Test
  void theHooksRunAroundTheWholeBatch() {
    deploy(5, 1);
    List<String> seen = new ArrayList<>();
    engine.hook = host -> seen.add(host + ":" + moved().size());
    play(job("", "max_unavailable: 3, before_node: '/out.yml', after_node: '/in.yml'")).changed();
    assertThat(seen)
        .containsExactly(
            "n2:0", "n2:1", "n3:1", "n4:1", "n5:1", "n3:4", "n4:4", "n5:4", "n1:4", "n1:5");
  }

  @Test
  void noNodeOfABatchServesAnothersPorts() {
    deploy(5, 1);
    play(THREE.replaceFirst("^\\{", "{gwbridge: {keep_ports: true}, ")).changed();
    assertThat(
            engine.messages.stream()
                .map(
                    text ->
                        Json.read(Envelope.open(text, JsonObject.class).toString()).path("planned"))
                .filter(part -> part.path("host").asText().equals("n4"))
                .map(part -> part.at("/change/steering/peers").size()))
        .as("the peers of n4 are n1 and n2")
        .isNotEmpty()
        .containsOnly(2);
    assertAllMoved();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aBatchThatIsKilledHalfWayIsFinishedOrUndone(boolean goesOn) {
    String bridges = "{gwbridge: {subnet: '100.80.0.0/24'}, role: {max_unavailable: 3}}";
    deploy(5, 1);
    play(bridges).changed();
    for (int write = engine.writes().size() - (goesOn ? 0 : 1); write > 0; write -= 11) {
      deploy(5, 1);
      engine
          .fault(FakeEngine.Fault.KILL_AFTER, FakeEngine.WRITE, write)
          .runUntilKilled(1, FakeEngine.ROLE, bridges);
      swarm.pass(Duration.ofSeconds(30));
      Answer next = play(goesOn ? bridges : bridges.replace("100.80.0.0/24", OLD_BRIDGE));
      assertThat(next.status()).as("write " + write + ": " + next).isZero();
      assertThat(moved()).hasSize(goesOn ? 5 : 0);
      assertIntact();
    }
  }

  @Test
  void aModuleFinishesOneNodeOfAKilledBatchAndLeavesTheOthersInTheJournal() {
    String bridges = "{gwbridge: {subnet: '100.80.0.0/24'}, role: {max_unavailable: 3}}";
    deploy(5, 1);
    engine.killWhen(() -> drained().size() == 3).runUntilKilled(1, FakeEngine.ROLE, bridges);
    engine.run(4, "swarm_gwbridge", args(subnetKey("100.80.0.0/24"), managerKey(1))).changed();
    assertThat(drained()).containsExactly(3, 5);
    assertRefused(
        1,
        "swarm_ingress",
        args("strategy: 'stop'", subnetKey(NEW_INGRESS)),
        "other_work_unfinished");
    play(bridges).changed();
    assertIntact();
  }

  private void killABatch() {
    deploy(5, 1);
    engine
        .fault(FakeEngine.Fault.KILL_AFTER, "n4 DELETE /networks/", 1)
        .runUntilKilled(
            1,
            FakeEngine.ROLE,
            "{gwbridge: {subnet: '100.80.0.0/24'}, role: {max_unavailable: 3}}");
  }

  @Test
  void statusNamesEveryNodeOfAKilledBatchAndAbortPutsThemAllBack() {
    killABatch();
    assertThat(play("{role: {action: 'status'}}").json().path("overview").toString())
        .containsOnlyOnce("UNFINISHED")
        .contains("n3 is left drained", "n4 is left drained", "n5 is left drained");
    play(args(AbortTest.ABORT)).changed();
    assertThat(moved()).containsExactly(2);
    assertIntact();
  }

  @Test
  void abortGivesUpTheNodeOfABatchThatIsGoneAndPutsTheOthersBack() {
    killABatch();
    takeDown(4);
    play(args(AbortTest.ABORT, "hosts: [1, 2, 3, 5]")).refused("hosts_missing", "gone:n4");
    play(args(AbortTest.ABORT, "hosts: [1, 2, 3, 5]", "renumber: {accept: ['gone:n4']}")).changed();
    assertThat(truth.members()).containsExactly("n1", "n2", "n3", "n5");
    for (int node : List.of(3, 5)) {
      assertThat(truth.availability(node)).isEqualTo("active");
      assertThat(FakeTruth.subnet(truth.gwbridge(node))).isEqualTo(OLD_BRIDGE);
    }
    assertThat(swarm.get(1, "/configs")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4})
  void noTaskIsMovedMoreThanTwice(int atOnce) {
    deploy(12, 1);
    IntStream.range(0, 5).forEach(number -> cli.service("app" + number, 2 + 5 * number));
    remember();
    Answer answer =
        play("{gwbridge: {subnet: '100.80.0.0/24'}, role: {max_unavailable: " + atOnce + "}}")
            .changed();
    assertThat(answer.json().path("summary").toString())
        .containsPattern("each at most (once|twice)");
    Map<String, Long> tasksBySlot =
        swarm
            .get(1, "/tasks")
            .valueStream()
            .collect(
                Collectors.groupingBy(
                    task -> task.path("ServiceID") + "/" + task.path("Slot"),
                    Collectors.counting()));
    assertThat(tasksBySlot.values()).contains(2L).allMatch(count -> count <= 3);
    assertIntact();
  }

  @Test
  void aTaskThatFitsOnlyANodeOfTheNextBatchGoesThere() {
    deploy(5, 1);
    cli.label(2, "pair", "yes");
    cli.service("pair", 1, FakeCli.constraint("node.labels.pair==yes"));
    cli.label(3, "pair", "yes");
    remember();
    play(THREE).changed();
    assertThat(truth.runningOn("pair")).containsExactly(2);
    assertAllMoved();
  }

  @Test
  void nodesThatAKilledDrainLeftPausedAreActiveAgainAfterAnAbort() {
    deploy(5, 1);
    engine
        .killWhen(() -> truth.availability(4).equals("pause"))
        .runUntilKilled(1, FakeEngine.ROLE, THREE);
    play(args(AbortTest.ABORT)).changed();
    assertIntact();
  }

  @ParameterizedTest
  @CsvSource({"2, 1", "3, 2", "12, 7"})
  void drainsOverlapOnlyWhileEachServiceKeepsMostOfItsTasks(int replicas, int fewest) {
    form(7, 1);
    cli.service("shop", replicas);
    List<Integer> counts = new ArrayList<>();
    engine.when(
        () -> !drained().contains(1) && !counts.add(truth.runningOn("shop").size()), () -> {});
    play("{gwbridge: {subnet: '100.80.0.0/24'}, role: {max_unavailable: 5}}").changed();
    assertThat(Collections.min(counts))
        .isBetween(fewest, replicas > 3 ? replicas - 4 : replicas - 1);
  }
}
