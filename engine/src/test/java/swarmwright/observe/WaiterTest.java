package swarmwright.observe;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import swarmwright.fake.FakeTime;

class WaiterTest {
  /** The simulated times of the attempts, for a goal that is reached after so many seconds. */
  private static List<Long> attempts(int seconds, Duration eachTakes) {
    FakeTime time = new FakeTime();
    List<Long> millis = new ArrayList<>();
    new Waiter(time, Duration.ofMinutes(10), line -> {})
        .until(
            "the goal",
            () -> {
              millis.add(time.uptime().toMillis());
              time.sleep(eachTakes);
              return time.uptime().toSeconds() < seconds ? List.of("not yet") : List.of();
            });
    return millis;
  }

  @Test
  void aShortWaitLooksTenTimesASecond() {
    assertThat(attempts(2, Duration.ZERO)).hasSize(21).endsWith(2000L);
  }

  @Test
  void aLongWaitLooksLessOftenAndEndsAtMostASecondLate() {
    List<Long> millis = attempts(120, Duration.ZERO);
    assertThat(millis).hasSizeLessThan(200);
    assertThat(millis.get(millis.size() - 1)).isBetween(120_000L, 121_000L);
  }

  @Test
  void aWaitThatNothingChangesStillSaysWhatItWaitsForEveryTenSeconds() {
    FakeTime time = new FakeTime();
    List<Long> seconds = new ArrayList<>();
    new Waiter(time, Duration.ofSeconds(40), line -> seconds.add(time.uptime().toSeconds()))
        .tryUntil("the goal", () -> List.of("not yet"));
    assertThat(seconds).containsExactly(5L, 15L, 26L, 36L);
  }

  @Test
  void blockingWorkKeepsThePulseGoingAndIsReported() {
    FakeTime time = new FakeTime();
    List<String> lines = new ArrayList<>();
    CompletableFuture<String> work = new CompletableFuture<>();
    Waiter waiter =
        new Waiter(time, Duration.ofMinutes(1), lines::add)
            .pulsing(
                () -> {
                  time.sleep(Duration.ofSeconds(10));
                  work.complete("ended");
                });
    assertThat(waiter.during("the command", work::join)).isEqualTo("ended");
    assertThat(lines).containsExactly("  waiting for the command");
  }

  @Test
  void slowAnswersLengthenThePauseOnlyAfterTheAttemptsThatWrite() {
    assertThat(attempts(10, Duration.ofSeconds(3))).containsExactly(0L, 3100L, 6200L, 10_200L);
  }
}
