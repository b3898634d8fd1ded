package swarmwright.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import swarmwright.docker.Config;
import swarmwright.docker.Docker;
import swarmwright.docker.DockerException;
import swarmwright.docker.Documents;
import swarmwright.host.ProcessMark;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;

/**
 * The cluster-wide lock, which is the journal's config: its unique name admits one run.
 *
 * <p>The holder relabels the config every few seconds. Another run that sees it change is refused;
 * one that sees it stand still for a whole lease takes it over. Each times this on its own clock.
 * The holder renews before any write unless it did so a moment ago, so a run that was stalled and
 * replaced stops before it writes again.
 */
public final class Lock {
  public static final Option<String> RUN_ID = Option.text("run_id");

  static final Duration LEASE = Duration.ofSeconds(15);

  private static final Duration HEARTBEAT = Duration.ofSeconds(2);
  private static final Duration WATCH_PAUSE = Duration.ofMillis(250);
  private static final int MAX_JOURNAL_BYTES = 480 * 1024;

  private static final String RUN = "swarmwright.run";
  private static final String HOLDER = "swarmwright.holder";
  private static final String SINCE = "swarmwright.since";
  private static final String BEAT = "swarmwright.heartbeat";

  /** The holder's process, or one of the two values below. */
  private static final String PROCESS = "swarmwright.process";

  private static final String BETWEEN_STAGES = "between-stages";
  private static final String RELEASED = "released";

  private final Run run;
  private final Docker manager;
  private final String runId;
  private final String holder;
  private Duration renewedAt;

  /** The stages of one staged run share a {@code runId}, and with it the lock. */
  public Lock(Run run, Docker manager, String hostname, Optional<String> runId) {
    this.run = run;
    this.manager = manager;
    this.runId = runId.orElseGet(() -> UUID.randomUUID().toString());
    this.holder = holderName(hostname);
    this.renewedAt = run.time().uptime();
  }

  static String holderName(String hostname) {
    return System.getProperty("user.name")
        + " through "
        + hostname
        + " (process "
        + ProcessHandle.current().pid()
        + ")";
  }

  /** Stores a new journal. */
  public void acquire(Journal journal) {
    String text = Documents.write(journal);
    if (text.getBytes(UTF_8).length > MAX_JOURNAL_BYTES) {
      throw new Failure(
          PlanCode.JOURNAL_UNUSABLE,
          "The journal would not fit in a swarm config (500 KiB): too many services are affected."
              + " Nothing was changed.");
    }
    run.waiter()
        .until(
            "the journal to be stored",
            () -> {
              Optional<Config> stored = stored();
              if (stored.isPresent() && !isMine(stored.get())) {
                throw heldBy(stored.get());
              }
              renewedAt = run.time().uptime();
              try {
                if (stored.isEmpty()) {
                  manager.configs().create(Journal.CONFIG, claim(Map.of()), text);
                }
                return List.of();
              } catch (DockerException e) {
                if (!e.isConflict()) {
                  throw e;
                }
                return List.of("another run stored one first");
              }
            });
  }

  /** Takes over the stored journal, once its holder is known to be gone, and returns it. */
  public Journal takeOver() {
    Config seen = run.waiter().read("the journal", this::stored).orElseThrow(Lock::lost);
    String process = seen.labels().getOrDefault(PROCESS, RELEASED);
    if (!isMine(seen) && !process.equals(RELEASED) && !ProcessMark.hasEnded(process)) {
      run.progress(
          "Watching the lock for "
              + LEASE.toSeconds()
              + " s, to see whether "
              + seen.labels().get(HOLDER)
              + " still works");
      Duration start = run.time().uptime();
      while (!run.time().hasPassed(LEASE, start)) {
        run.time().sleep(WATCH_PAUSE);
        if (!run.waiter().read("the journal", this::stored).equals(Optional.of(seen))) {
          throw heldBy(seen);
        }
      }
    }
    run.waiter()
        .persist(
            "the lock",
            () -> {
              Config now = stored().orElseThrow(() -> heldBy(seen));
              if (!now.equals(seen) && !isMine(now)) {
                throw heldBy(now);
              }
              renewedAt = run.time().uptime();
              manager.configs().relabel(now, claim(now.labels()));
            });
    return Journal.in(seen);
  }

  /** The refusal to give if another run has stored a journal. */
  public Optional<Failure> refusalIfTaken() {
    return stored().map(Lock::heldBy);
  }

  /** Whether the stored journal is this run's, from an earlier stage. */
  public boolean isHeld() {
    return run.waiter().read("the journal", this::stored).filter(this::isMine).isPresent();
  }

  /** {@code docker}, with calls that keep the lock alive and writes that need it. */
  public Docker guard(Docker docker) {
    return docker.observedBy(
        call -> {
          try {
            if (run.time().hasPassed(HEARTBEAT, renewedAt)) {
              relabel(Map.of());
            }
          } catch (DockerException e) {
            if (call.isWrite()) {
              throw e;
            }
          }
        });
  }

  public void amend(Journal journal) {
    run.waiter()
        .persist(
            "the journal to be amended",
            () -> relabel(Map.of(Journal.AMENDED, Documents.write(journal))));
  }

  /** Keeps the lock for the next stage. It lapses if none follows within a lease. */
  public void park() {
    run.waiter().persist("the lock to be kept", () -> relabel(Map.of(PROCESS, BETWEEN_STAGES)));
  }

  /** Keeps the journal, and lets the next run take it at once. */
  public void release() {
    try {
      relabel(Map.of(PROCESS, RELEASED));
    } catch (Failure e) {
      run.progress(
          "The lock was not released, and will lapse in "
              + LEASE.toSeconds()
              + " s: "
              + e.getMessage());
    }
  }

  /** Deletes the journal: the work is finished or undone. */
  public void finish() {
    run.waiter()
        .persist(
            "the journal to be deleted",
            () -> stored().filter(this::isMine).ifPresent(manager.configs()::remove));
  }

  private void relabel(Map<String, String> changes) {
    Duration began = run.time().uptime();
    Config config = stored().filter(this::isMine).orElseThrow(Lock::lost);
    Map<String, String> labels = claim(config.labels());
    labels.putAll(changes);
    manager.configs().relabel(config, labels);
    renewedAt = began;
  }

  private Map<String, String> claim(Map<String, String> old) {
    Instant now = run.time().now();
    Map<String, String> labels = new TreeMap<>(old);
    if (!runId.equals(labels.put(RUN, runId))) {
      labels.put(SINCE, now.truncatedTo(ChronoUnit.SECONDS).toString());
    }
    labels.putAll(
        Map.of(HOLDER, holder, BEAT, now.toString(), PROCESS, ProcessMark.ofThisProcess()));
    return labels;
  }

  private Optional<Config> stored() {
    return manager.configs().named(Journal.CONFIG);
  }

  private boolean isMine(Config config) {
    return runId.equals(config.labels().get(RUN));
  }

  private static Failure heldBy(Config config) {
    return new Failure(
        PlanCode.LOCKED,
        "The swarm is locked by "
            + config.labels().get(HOLDER)
            + " since "
            + config.labels().get(SINCE)
            + ", to "
            + Journal.in(config).summary()
            + ". Nothing was changed. Run this again when that has ended.");
  }

  public static Failure lost() {
    return new Failure(
        PlanCode.LOCK_LOST,
        "This run no longer holds the lock: another took the work over, or the config "
            + Journal.CONFIG
            + " was deleted. This one has stopped. Run it again in check mode to see what is"
            + " left.");
  }
}
