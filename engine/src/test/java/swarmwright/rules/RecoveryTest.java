package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.Assume;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import swarmwright.Capabilities;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeEngine.Fault;
import swarmwright.fake.FakeTruth;
import swarmwright.lab.Answer;
import swarmwright.plan.StepKind;

/** The promise, over every kind of work, random swarms and random fault points. */
class RecoveryTest {
  /** A run with no fault on a twin of the swarm: the write at which to fault, and its length. */
  private record Rehearsal(int write, Duration length) {
    static Rehearsal of(Scenario scenario, long seed, int point) {
      Trial twin = scenario.setUp(seed);
      FakeEngine engine = new FakeEngine(twin.swarm());
      Duration start = twin.swarm().time.uptime();
      engine.run(twin.node(), twin.module(), twin.args()).changed();
      twin.assertDone().run();
      return new Rehearsal(
          1 + point % engine.writes().size(), twin.swarm().time.uptime().minus(start));
    }

    FakeEngine engine(Trial trial, Fault fault) {
      return new FakeEngine(trial.swarm()).fault(fault, FakeEngine.WRITE, write);
    }
  }

  /** The kill falls between the drain of a node and its own journal. */
  @Example
  void theWayBackUndoesARebuildThatOnlyTheSwarmsJournalKnowsOf() {
    afterAKillTheNextRunFinishesOrUndoes(Scenario.RENUMBER, 31, 771, false, true);
  }

  @Example
  void aWaitIsNotGivenUpForWhatWasSeenBeforeTheLeaderWasLost() {
    aLostReplyOrLeaderOnlyDelaysTheWork(Scenario.INGRESS_ROLLING, -9885721, 50, true);
  }

  @Example
  void aJournalThatCannotBeAmendedBetweenTwoTurnsIsReportedAsUnfinishedWork() {
    aRejectedWriteEndsInTheStateThatTheResultNames(Scenario.ROLE_WITH_REJOINS, 2055, 562);
  }

  @Example
  void theRoleClearsTheLockOfARunThatWasKilledAfterItsLastStep() {
    afterAKillTheNextRunFinishesOrUndoes(Scenario.RENUMBER_BY_ROLE, 56, 125, false, false);
  }

  @Example
  void theScenariosHaveEveryKindOfStepAndEachHasItsReleasedName() throws IOException {
    Set<String> kinds = new HashSet<>();
    for (Scenario scenario : Scenario.values()) {
      for (long seed = 0; seed < 4; seed++) {
        Trial trial = scenario.setUp(seed * 7919);
        kinds.addAll(
            trial.runAgain(trial.args()).changed().json().path("plan").findValuesAsText("kind"));
      }
    }
    assertThat(kinds)
        .containsAll(Files.readAllLines(ReleasedWork.FOLDER.resolve("step-kinds.txt")))
        .contains("lift_holds", "note_servers", "compare_servers")
        .extracting(kind -> kind.replace("_", ""))
        .containsExactlyInAnyOrderElementsOf(
            new Capabilities()
                .all().stream()
                    .filter(StepKind.class::isAssignableFrom)
                    .<Class<?>>flatMap(
                        each ->
                            each.isSealed()
                                ? Stream.of(each.getPermittedSubclasses())
                                : Stream.of(each))
                    .map(kind -> kind.getSimpleName().toLowerCase(Locale.ROOT))
                    .toList());
  }

  @Property(tries = 2, seed = "1")
  @AddLifecycleHook(TriesPerScenario.class)
  void afterAKillTheNextRunFinishesOrUndoes(
      @ForAll Scenario scenario,
      @ForAll long seed,
      @ForAll @IntRange(max = 999) int point,
      @ForAll boolean committed,
      @ForAll boolean undo) {
    Rehearsal rehearsal = Rehearsal.of(scenario, seed, point);
    Trial trial = scenario.setUp(seed);
    rehearsal
        .engine(trial, committed ? Fault.KILL_AFTER : Fault.KILL_BEFORE)
        .runUntilKilled(trial.node(), trial.module(), trial.args());
    assertThat(String.join("", new FakeTruth(trial.swarm()).journals()))
        .doesNotContain(RandomCluster.SECRET, "SWMTKN");

    Optional<String> back = trial.undoArgs().filter(unused -> undo);
    Duration start = trial.swarm().time.uptime();
    Answer next = trial.runAgain(back.orElse(trial.args()));
    assertThat(next.status()).as(next.toString()).isZero();
    assertThat(next.warnings()).doesNotContain("redeployed");
    assertThat(trial.swarm().time.uptime().minus(start))
        .as("simulated time, in which no wait may have run out")
        .isLessThan(rehearsal.length().plusSeconds(60));
    (back.isPresent() ? trial.assertUndone() : trial.assertDone()).run();
  }

  @Property(tries = 1, seed = "2")
  @AddLifecycleHook(TriesPerScenario.class)
  void aLostReplyOrLeaderOnlyDelaysTheWork(
      @ForAll Scenario scenario,
      @ForAll long seed,
      @ForAll @IntRange(max = 999) int point,
      @ForAll boolean leader) {
    Trial trial = scenario.setUp(seed);
    FakeEngine engine =
        Rehearsal.of(scenario, seed, point)
            .engine(trial, leader ? Fault.LEADER_LOST : Fault.REPLY_LOST);
    Answer answer = engine.run(trial.node(), trial.module(), trial.args());
    assertThat(engine.hasFired()).isTrue();
    answer.changed();
    trial.assertDone().run();
  }

  @Property(tries = 1, seed = "3")
  @AddLifecycleHook(TriesPerScenario.class)
  void aRejectedWriteEndsInTheStateThatTheResultNames(
      @ForAll Scenario scenario, @ForAll long seed, @ForAll @IntRange(max = 999) int point) {
    Trial trial = scenario.setUp(seed);
    FakeEngine engine = Rehearsal.of(scenario, seed, point).engine(trial, Fault.REJECTED);
    Answer answer = engine.run(trial.node(), trial.module(), trial.args());
    assertThat(engine.hasFired()).isTrue();
    if (answer.status() == 0) {
      trial.assertDone().run();
    } else if ((Set.of("rolled_back", "detour_unusable")
                .contains(answer.json().path("code").asText())
            && !(scenario.mayGiveUp() && answer.msg().contains("Before that")))
        || !answer.json().path("changed").asBoolean()) {
      assertThat(answer.msg()).contains("rejected on purpose");
      trial.assertUndone().run();
    } else {
      if (!scenario.mayGiveUp() && !answer.msg().contains("Before that")) {
        answer.failed("unfinished", "rejected on purpose");
      }
      Answer next = trial.runAgain(trial.args());
      assertThat(next.status()).as(next.toString()).isZero();
      trial.assertDone().run();
    }
  }

  @Property(tries = 1, seed = "4")
  @AddLifecycleHook(TriesPerScenario.class)
  void checkModeGivesTheRealPlanAndSendsNoWrite(@ForAll Scenario scenario, @ForAll long seed) {
    // On a twin, since a plan may say how long a node has been down.
    Trial twin = scenario.setUp(seed);
    FakeEngine check = new FakeEngine(twin.swarm());
    JsonNode plan =
        check.check(twin.node(), twin.module(), twin.args()).changed().json().path("plan");
    assertThat(check.writes()).isEmpty();
    // What follows cannot be planned while the daemon is down or locked, or by a worker that cannot
    // see the swarm's networks.
    Assume.that(
        scenario != Scenario.REVIVE
            && scenario != Scenario.WORKER_JOINS_AN_OVERLAY
            && scenario != Scenario.UNLOCK);
    twin.assertUndone().run();

    Trial trial = scenario.setUp(seed);
    Answer real = new FakeEngine(trial.swarm()).run(trial.node(), trial.module(), trial.args());
    assertThat(real.changed().json().path("plan")).isNotEmpty().isEqualTo(plan);
    trial.runAgain(trial.args()).unchanged();
  }
}
