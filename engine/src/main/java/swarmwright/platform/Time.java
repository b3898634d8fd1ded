package swarmwright.platform;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;

/** The clock, so that tests need not wait. */
public interface Time {
  Time SYSTEM =
      new Time() {
        @Override
        public Instant now() {
          return Instant.now();
        }

        @Override
        public Duration uptime() {
          return Duration.ofNanos(System.nanoTime());
        }

        @Override
        public void sleep(Duration duration) {
          LockSupport.parkNanos(duration.toNanos());
        }
      };

  /** For people to read. Deadlines use {@link #uptime}, which never jumps. */
  Instant now();

  Duration uptime();

  void sleep(Duration duration);

  default boolean hasPassed(Duration span, Duration since) {
    return uptime().minus(since).compareTo(span) >= 0;
  }
}
