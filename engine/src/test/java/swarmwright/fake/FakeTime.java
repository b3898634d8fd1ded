package swarmwright.fake;

import java.time.Duration;
import java.time.Instant;
import swarmwright.plan.Time;

/** A clock that moves only when somebody sleeps. */
public final class FakeTime implements Time {
  private Duration uptime = Duration.ZERO;

  @Override
  public Instant now() {
    return Instant.parse("2026-01-01T00:00:00Z").plus(uptime);
  }

  @Override
  public Duration uptime() {
    return uptime;
  }

  @Override
  public void sleep(Duration duration) {
    uptime = uptime.plus(duration);
  }
}
