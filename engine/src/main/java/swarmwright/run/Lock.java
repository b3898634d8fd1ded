package swarmwright.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static swarmwright.protocol.ErrorCode.JOURNAL_UNUSABLE;
import static swarmwright.protocol.ErrorCode.LOCKED;
import static swarmwright.protocol.ErrorCode.LOCK_LOST;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import swarmwright.docker.Config;
import swarmwright.docker.Docker;
import swarmwright.docker.DockerException;
import swarmwright.observe.Daemons;
import swarmwright.observe.Observer;
import swarmwright.observe.Waiter;
import swarmwright.plan.Change;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Unfinished;
import swarmwright.platform.ProcessMark;
import swarmwright.platform.Time;
import swarmwright.protocol.Failure;

/**
 * The cluster-wide lock, which is the swarm config that holds the journal: its unique name admits
 * one run.
 *
 * <p>The holder relabels the config every few seconds. Another run that sees it change is refused,
 * or waits if the holder's work is brief; one that sees it stand still for a whole lease takes it
 * over. Each times this on its own clock. The holder renews before any write unless it did so a
 * moment ago, so a run that was stalled and replaced stops before it writes again.
 */
final class Lock {
  static final String CONFIG = "swarmwright-journal";
  private static final Duration LEASE = Duration.ofSeconds(15);
  private static final Duration HEARTBEAT = Duration.ofSeconds(2);
  private static final Duration OUTAGE = Duration.ofSeconds(3);
  private static final Duration WATCH_PAUSE = Duration.ofMillis(100);
  private static final int MAX_JOURNAL_BYTES = 480 * 1024;

  /** A config's data cannot change, so a journal that had to is kept in this label. */
  private static final String AMENDED = "swarmwright.amended";

  private static final String RUN = "swarmwright.run";
  private static final String HOLDER = "swarmwright.holder";
  private static final String SINCE = "swarmwright.since";
  private static final String BEAT = "swarmwright.heartbeat";
  private static final String STEP = "swarmwright.step";

  /** The label that names the holder's process, or has one of the two values below. */
  private static final String PROCESS = "swarmwright.process";

  private static final String HANDED_OVER = "handed-over";
  private static final String RELEASED = "released";

  private final Daemons daemons;
  private final Waiter waiter;
  private final Time time;
  private final String runId;
  private final Consumer<String> progress;
  private final Supplier<String> step;

  /** The IDs of the nodes whose changes share the journal. Each stays there until it is dropped. */
  private final Set<String> sharing = new HashSet<>();

  private String holder = "";
  private Duration renewedAt = Duration.ZERO;
  private @Nullable Duration failedAt;

  /** As it is stored, while this process holds the lock. */
  private @Nullable Journal held;

  Lock(Observer observer, String runId, Consumer<String> progress) {
    this(observer, runId, progress, () -> "");
  }

  /** Each heartbeat also records the {@code step} in hand. */
  Lock(Observer observer, String runId, Consumer<String> progress, Supplier<String> step) {
    this.step = step;
    this.daemons = observer.daemons();
    this.waiter = observer.waiter();
    this.time = waiter.time();
    this.runId = runId;
    this.progress = progress;
  }

  static String holderName(String hostname) {
    return System.getProperty("user.name")
        + " through "
        + hostname
        + " (process "
        + ProcessHandle.current().pid()
        + ")";
  }

  static Optional<Journal> read(Docker manager) {
    return manager.configs().named(CONFIG).map(Lock::journalIn);
  }

  private static Journal journalIn(Config config) {
    return Journal.parse(
        config.labels().getOrDefault(AMENDED, config.text()), "swarm config " + CONFIG);
  }

  static void checkFits(Change change, Obstacles obstacles) {
    obstacles.addIf(
        change.needsJournal()
            && !change.running().isEmpty()
            && Journal.of(change, "", Instant.EPOCH).text().getBytes(UTF_8).length
                > MAX_JOURNAL_BYTES,
        JOURNAL_UNUSABLE,
        "The journal would not fit in a swarm config (500 KiB): too many services are affected");
  }

  boolean isHeld() {
    return held != null;
  }

  Optional<Journal> journal() {
    return Optional.ofNullable(held);
  }

  Optional<Change> change() {
    return journal().flatMap(Journal::change);
  }

  /**
   * Takes the lock by storing a new journal. If another run holds it for short work without a
   * journal, this waits for that run, or clears its lock if it has died.
   */
  void acquire(Change change) {
    nameHolder();
    Journal journal = Journal.of(change, holder, time.now());
    Duration start = time.uptime();
    waiter.until(
        "the lock",
        () -> {
          try {
            renewedAt = time.uptime();
            daemons.manager().configs().create(CONFIG, claim(Map.of()), journal.text());
            return List.of();
          } catch (DockerException e) {
            if (!e.isConflict()) {
              throw e;
            }
          }
          Optional<Config> other = stored();
          if (other.isPresent() && isMine(other.get())) {
            return List.of();
          }
          if (other.isPresent()
              && (journalIn(other.get()).change().isPresent()
                  || time.hasPassed(waiter.patience(), start))) {
            throw heldBy(other.get());
          }
          sweep();
          return List.of("another run has it");
        });
    held = journal;
  }

  /** Clears a lock without a change, if its holder has died. */
  void sweep() {
    waiter.persist(
        "the lock",
        () ->
            stored()
                .filter(config -> journalIn(config).change().isEmpty() && isAbandoned(config))
                .ifPresent(daemons.manager().configs()::remove));
  }

  /** Takes over the stored journal of {@code change}, once its holder is known to be gone. */
  void takeOver(Change change) {
    Config seen = waiter.read("the journal", this::stored).orElseThrow(Lock::lost);
    if (!journalIn(seen).changes().contains(change) || !(isMine(seen) || isAbandoned(seen))) {
      throw heldBy(seen);
    }
    claim(seen);
    if (journalIn(seen).others().isPresent()) {
      journalIn(seen).changes().forEach(this::share);
    }
  }

  /** The ID under which another manager goes on with a run. */
  static String successor(String runId) {
    return runOf(runId) + "/" + Runner.newRunId();
  }

  private static String runOf(String runId) {
    return runId.replaceFirst("/.*", "");
  }

  /**
   * Takes the lock from an earlier leader of this run, if one holds it. Should that one still live,
   * it stops before its next write.
   */
  void inherit() {
    nameHolder();
    waiter.persist(
        "the lock",
        () ->
            stored()
                .filter(config -> runOf(config.labels().getOrDefault(RUN, "")).equals(runOf(runId)))
                .ifPresent(
                    config -> {
                      renewedAt = time.uptime();
                      daemons.manager().configs().relabel(config, claim(config.labels()));
                      held = journalIn(config);
                    }));
  }

  private void claim(Config seen) {
    nameHolder();
    waiter.persist(
        "the lock",
        () -> {
          Config now = stored().orElseThrow(() -> heldBy(seen));
          if (!now.equals(seen) && !isMine(now)) {
            throw heldBy(now);
          }
          renewedAt = time.uptime();
          daemons.manager().configs().relabel(now, claim(now.labels()));
        });
    held = journalIn(seen);
  }

  private boolean isAbandoned(Config seen) {
    String process = seen.labels().getOrDefault(PROCESS, RELEASED);
    if (process.equals(RELEASED) || ProcessMark.hasEnded(process)) {
      return true;
    }
    progress.accept(
        "Watching the lock for "
            + LEASE.toSeconds()
            + " s, to see whether "
            + seen.labels().get(HOLDER)
            + " still works");
    return standsStill(seen, LEASE);
  }

  /** Judges the holder as a takeover would, and only reads. */
  Optional<RunStatus> status() {
    boolean isAlive =
        waiter.read("the journal", this::stored).filter(seen -> !isAbandoned(seen)).isPresent();
    return waiter
        .read("the journal", this::stored)
        .map(
            now ->
                RunStatus.of(
                    journalIn(now),
                    isAlive && !RELEASED.equals(now.labels().get(PROCESS)),
                    now.labels().getOrDefault(STEP, "")));
  }

  /** Refuses if the lock is seen to be renewed. A dead holder costs only a short watch. */
  void refuseIfAlive() {
    Optional<Config> seen = waiter.read("the journal", this::stored);
    if (seen.isPresent() && !standsStill(seen.get(), HEARTBEAT.multipliedBy(2))) {
      throw heldBy(seen.get());
    }
  }

  private boolean standsStill(Config seen, Duration span) {
    Duration first = time.uptime();
    Duration start = first;
    while (!time.hasPassed(span, start)) {
      time.sleep(WATCH_PAUSE);
      Duration asked = time.uptime();
      if (!waiter.read("the journal", this::stored).equals(Optional.of(seen))) {
        return false;
      }
      // While the managers were away, the holder could not renew it either.
      if (time.hasPassed(OUTAGE, asked) && !time.hasPassed(waiter.patience(), first)) {
        start = time.uptime();
      }
    }
    return true;
  }

  /** Wraps a daemon so that calls to it renew the lock, and writes fail once the lock is lost. */
  Docker guard(Docker docker) {
    return docker
        .pulsing(this::renew)
        .observedBy(
            call -> {
              try {
                if (isHeld() && time.hasPassed(HEARTBEAT, renewedAt)) {
                  relabel(Map.of());
                }
              } catch (DockerException e) {
                // The lock cannot be renewed through a manager that has yet to be unlocked.
                if (call.isWrite() && !call.path().equals("/swarm/unlock")) {
                  throw e;
                }
              }
            });
  }

  /**
   * Renews the lock while the holder waits for a command, a node or a slow call. The daemon may be
   * down meanwhile.
   */
  void renew() {
    if (isHeld()
        && time.hasPassed(HEARTBEAT, renewedAt)
        && (failedAt == null || time.hasPassed(HEARTBEAT.dividedBy(2), failedAt))) {
      try {
        relabel(Map.of());
      } catch (DockerException e) {
        failedAt = time.uptime();
      }
    }
  }

  /** Stores the change in the journal. A new change gets its own starting time. */
  void amend(Change change, boolean isNew) {
    if (held == null) {
      return;
    }
    List<Change> beside =
        held.changes().stream()
            .filter(
                other ->
                    other.nodeIds().stream()
                        .anyMatch(id -> sharing.contains(id) && !change.nodeIds().contains(id)))
            .toList();
    Journal next =
        isNew && beside.isEmpty()
            ? Journal.of(change, holder, time.now())
            : held.with(change, beside);
    if (!Set.copyOf(next.changes()).equals(Set.copyOf(held.changes()))) {
      waiter.persist("the journal to be amended", () -> relabel(Map.of(AMENDED, next.text())));
      held = next;
    }
  }

  /** From now on, other changes are stored beside this one, and not in its place. */
  void share(Change change) {
    sharing.addAll(change.nodeIds());
  }

  /** Takes a change that has ended out of a shared journal. */
  void drop(Change change) {
    if (sharing.removeAll(change.nodeIds())) {
      amend(new Change.Checkup(change.summary()), false);
    }
  }

  /** Keeps the lock for the next leader. It lapses if none follows within a lease. */
  void handOver() {
    if (isHeld()) {
      waiter.persist("the lock to be kept", () -> relabel(Map.of(PROCESS, HANDED_OVER)));
    }
  }

  /** Keeps the journal if it has a change, and lets the next run take it at once. */
  void release() {
    try {
      if (isHeld() && change().isEmpty()) {
        stored().filter(this::isMine).ifPresent(daemons.manager().configs()::remove);
      } else if (isHeld()) {
        relabel(Map.of(PROCESS, RELEASED));
      }
    } catch (Failure e) {
      progress.accept(
          "The lock was not released, and will lapse in "
              + LEASE.toSeconds()
              + " s: "
              + e.getMessage());
    }
    held = null;
  }

  /**
   * Deletes the journal, since the work is finished or undone. A shared one stays for the changes
   * that it still has.
   */
  void finish() {
    if (!sharing.isEmpty()) {
      release();
    } else if (isHeld()) {
      waiter.persist(
          "the journal to be deleted",
          () -> stored().filter(this::isMine).ifPresent(daemons.manager().configs()::remove));
      held = null;
    }
  }

  private void relabel(Map<String, String> changes) {
    Duration began = time.uptime();
    Config config = stored().filter(this::isMine).orElseThrow(Lock::lost);
    Map<String, String> labels = claim(config.labels());
    labels.putAll(changes);
    daemons.manager().configs().relabel(config, labels);
    renewedAt = began;
  }

  private Map<String, String> claim(Map<String, String> old) {
    Instant now = time.now();
    Map<String, String> labels = new TreeMap<>(old);
    if (!runOf(runId).equals(runOf(String.valueOf(labels.put(RUN, runId))))) {
      labels.put(SINCE, now.truncatedTo(ChronoUnit.SECONDS).toString());
    }
    labels.putAll(
        Map.of(
            HOLDER,
            holder,
            BEAT,
            now.toString(),
            PROCESS,
            ProcessMark.ofThisProcess(),
            STEP,
            step.get()));
    return labels;
  }

  private Optional<Config> stored() {
    return daemons.manager().configs().named(CONFIG);
  }

  private boolean isMine(Config config) {
    return runId.equals(config.labels().get(RUN));
  }

  private static Failure heldBy(Config config) {
    return new Failure(
        LOCKED,
        "The swarm is locked by "
            + config.labels().get(HOLDER)
            + " since "
            + config.labels().get(SINCE)
            + ", to "
            + journalIn(config).summary()
            + ". Nothing was changed. Run this again when that has ended. The playbook"
            + " swarmwright.docker.status shows how far it is.");
  }

  static Failure lost() {
    return new Failure(
        LOCK_LOST,
        "This run no longer holds the lock: another took the work over, or the config "
            + CONFIG
            + " was deleted. This one has stopped. "
            + Unfinished.WAYS_ON);
  }

  private void nameHolder() {
    holder = holderName(waiter.read("the manager's name", daemons.manager()::info).hostname());
  }
}
