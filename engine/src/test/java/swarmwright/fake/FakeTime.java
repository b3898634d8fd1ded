package swarmwright.fake;

import java.time.Duration;
import java.time.Instant;
import swarmwright.platform.Time;

/** A clock that moves only when somebody sleeps. */
public final class FakeTime implements Time {
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

  private Duration uptime = Duration.ZERO;

  @Override
  public Instant now() {
    return START.plus(uptime);
  }

  @Override
  public Duration uptime() {
    return uptime;
  }

  @Override
  public void sleep(Duration duration) {
    uptime = uptime.plus(duration);
  }

  long millis() {
    return uptime.toMillis();
  }
}
