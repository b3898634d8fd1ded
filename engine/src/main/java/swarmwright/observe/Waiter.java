package swarmwright.observe;

import static swarmwright.protocol.ErrorCode.TIMEOUT;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import swarmwright.docker.DockerException;
import swarmwright.platform.Time;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;

/**
 * Repeats an attempt until nothing is outstanding. An attempt reads the state, writes what is still
 * missing and returns what is left. A version conflict, a leader change and a lost reply are
 * therefore all handled by trying again.
 */
public final class Waiter {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(100);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);
  private static final Duration REPORT_EVERY = Duration.ofSeconds(5);
  private static final Duration REPEAT_EVERY = Duration.ofSeconds(10);
  private static final int REPORTED_ITEMS = 3;

  /** The first attempts do the writing, so their duration is no measure of the cluster's load. */
  private static final int WRITING_ATTEMPTS = 2;

  /**
   * The scheduler and the agents lag, so a wait ends early only if it looks hopeless for this long.
   */
  private static final Duration HOPELESS_FOR = Duration.ofSeconds(10);

  private final BooleanSupplier isHopeless;
  private final Time time;
  private final Duration patience;
  private final Consumer<String> progress;
  private final Runnable pulse;
  private final Supplier<Duration> allowance;

  public Waiter(Time time, Duration patience, Consumer<String> progress) {
    this(time, patience, progress, () -> false, () -> {}, () -> Duration.ZERO);
  }

  private Waiter(
      Time time,
      Duration patience,
      Consumer<String> progress,
      BooleanSupplier isHopeless,
      Runnable pulse,
      Supplier<Duration> allowance) {
    this.allowance = allowance;
    this.isHopeless = isHopeless;
    this.time = time;
    this.patience = patience;
    this.progress = progress;
    this.pulse = pulse;
  }

  public Time time() {
    return time;
  }

  /** How long a wait may go without progress. */
  public Duration patience() {
    return patience;
  }

  /** Returns a waiter whose timeout is at most {@code most}, for events that come soon or never. */
  public Waiter atMost(Duration most) {
    return new Waiter(
        time,
        Collections.min(List.of(most, patience)),
        progress,
        () -> false,
        pulse,
        () -> Duration.ZERO);
  }

  /** Gives up before its deadline once the attempts show that waiting cannot help. */
  public Waiter unless(BooleanSupplier hopeless) {
    return new Waiter(time, patience, progress, hopeless, pulse, allowance);
  }

  /** Runs {@code pulse} every second for as long as it is blocked in {@link #during}. */
  public Waiter pulsing(Runnable pulse) {
    return new Waiter(time, patience, progress, isHopeless, pulse, allowance);
  }

  /** Returns a waiter that, when its timeout expires, extends it by the value of {@code more}. */
  public Waiter allowing(Supplier<Duration> more) {
    return new Waiter(time, patience, progress, isHopeless, pulse, more);
  }

  /**
   * Runs blocking {@code work}, such as a command, on another thread. Meanwhile this thread reports
   * progress and renews the lock. The work must have its own deadline and call no daemon.
   */
  public <T> T during(String goal, Supplier<T> work) {
    CompletableFuture<T> result =
        CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
    Duration lastReport = time.uptime();
    while (true) {
      result.copy().completeOnTimeout(null, 1, TimeUnit.SECONDS).join();
      if (result.isDone()) {
        return result.join();
      }
      pulse.run();
      if (time.hasPassed(REPEAT_EVERY, lastReport)) {
        lastReport = time.uptime();
        progress.accept("  waiting for " + goal);
      }
    }
  }

  /** Fails with {@code timeout}, naming what is outstanding, if {@code goal} is not reached. */
  public void until(String goal, Supplier<List<String>> attempt) {
    Duration start = time.uptime();
    List<String> outstanding = tryUntil(goal, attempt);
    if (!outstanding.isEmpty()) {
      long seconds = time.uptime().minus(start).toSeconds();
      String left = Words.sentence(String.join("; ", new LinkedHashSet<>(outstanding)));
      throw new Failure(TIMEOUT, "Waited " + seconds + " s for " + goal + ": " + left);
    }
  }

  /**
   * Returns what is still outstanding at the deadline. The deadline restarts whenever fewer items
   * are outstanding than ever before.
   */
  public List<String> tryUntil(String goal, Supplier<List<String>> attempt) {
    Duration start = time.uptime();
    Duration lastProgress = start;
    Duration lastReport = start;
    Duration lastHope = start;
    Duration limit = patience;
    int fewest = Integer.MAX_VALUE;
    List<String> reported = List.of();
    for (int attempts = 1; ; attempts++) {
      Duration began = time.uptime();
      List<String> outstanding;
      try {
        outstanding = attempt.get();
        if (outstanding.size() < fewest) {
          fewest = outstanding.size();
          lastProgress = time.uptime();
        }
      } catch (DockerException e) {
        if (!e.isTransient()) {
          throw e;
        }
        outstanding = List.of(e.getMessage());
        // The state could not be read, so the wait is not known to be hopeless.
        lastHope = time.uptime();
      }
      if (!isHopeless.getAsBoolean()) {
        lastHope = time.uptime();
      }
      if (!outstanding.isEmpty() && time.hasPassed(limit, lastProgress)) {
        limit = Collections.max(List.of(limit, patience.plus(allowance.get())));
      }
      if (outstanding.isEmpty()
          || time.hasPassed(limit, lastProgress)
          || time.hasPassed(HOPELESS_FOR, lastHope)) {
        return outstanding;
      }
      if (time.hasPassed(outstanding.equals(reported) ? REPEAT_EVERY : REPORT_EVERY, lastReport)) {
        reported = outstanding;
        lastReport = time.uptime();
        List<String> shown = outstanding.stream().distinct().limit(REPORTED_ITEMS).toList();
        String left = " (" + outstanding.size() + " left): " + String.join("; ", shown);
        progress.accept("  waiting for " + goal + left);
      }
      time.sleep(
          attempts <= WRITING_ATTEMPTS
              ? SHORTEST_PAUSE
              : pause(time.uptime().minus(began), time.uptime().minus(start)));
    }
  }

  /**
   * Polls less often if answers are slow, which means a large or busy cluster. It also backs off in
   * a long wait, by at most a thirtieth of the time waited.
   */
  private static Duration pause(Duration answer, Duration waited) {
    Duration pause =
        Collections.max(List.of(SHORTEST_PAUSE, answer.multipliedBy(2), waited.dividedBy(30)));
    return Collections.min(List.of(pause, LONGEST_PAUSE));
  }

  /** Reads a value, and retries after transient errors. */
  public <T> T read(String what, Supplier<T> reading) {
    AtomicReference<T> value = new AtomicReference<>();
    persist(what, () -> value.set(reading.get()));
    return Objects.requireNonNull(value.get());
  }

  /** Retries {@code work} after transient errors. The work must be safe to repeat. */
  public void persist(String goal, Runnable work) {
    until(
        goal,
        () -> {
          work.run();
          return List.of();
        });
  }
}
