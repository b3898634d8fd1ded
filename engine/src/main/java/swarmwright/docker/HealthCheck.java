package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;

/** The timing of a health check. Its task stays in the state "starting" until one has passed. */
public record HealthCheck(Duration startPeriod, Duration interval, Duration timeout, int retries) {
  private static final Duration USUAL = Duration.ofSeconds(30);
  private static final int USUAL_RETRIES = 3;

  static HealthCheck of(JsonNode raw) {
    int retries = raw.path("Retries").asInt();
    return new HealthCheck(
        Duration.ofNanos(raw.path("StartPeriod").asLong()),
        orUsual(raw.path("Interval")),
        orUsual(raw.path("Timeout")),
        retries > 0 ? retries : USUAL_RETRIES);
  }

  private static Duration orUsual(JsonNode nanos) {
    return nanos.asLong() > 0 ? Duration.ofNanos(nanos.asLong()) : USUAL;
  }

  /**
   * The least time that a task needs to become healthy. It is zero with a start period, in which
   * newer daemons check every few seconds.
   */
  public Duration shortestStart() {
    return startPeriod.isZero() ? interval : Duration.ZERO;
  }

  /** The time by which Docker has either found a task healthy or stopped it. */
  public Duration longestStart() {
    return startPeriod.plus(interval.plus(timeout).multipliedBy(retries));
  }
}
