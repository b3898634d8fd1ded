package swarmwright.platform;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class CommandTest {
  private static final Duration LIMIT = Duration.ofSeconds(20);

  @Test
  void argumentsReachTheProgramAsTheyWereTyped() {
    String odd = "a b; ${HOME} \"quoted\" $(date)";
    assertThat(new Command(List.of("sh", "-c", "printf %s \"$0\"; exit 3", odd)).run(LIMIT))
        .contains("exited with 3: " + odd);
  }

  @Test
  void aProgramThatHangsMeetsTheDeadline() {
    assertThat(new Command(List.of("sleep", "20")).run(Duration.ofSeconds(1)))
        .contains("did not end within 1 s");
  }

  @Test
  void aChildThatKeepsTheOutputOpenIsNoFailure() {
    assertThat(new Command(List.of("sh", "-c", "sleep 4 &")).run(Duration.ofSeconds(2))).isEmpty();
  }
}
