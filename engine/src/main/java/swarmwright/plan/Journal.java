package swarmwright.plan;

import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import swarmwright.docker.Config;
import swarmwright.docker.Docker;
import swarmwright.docker.Documents;
import swarmwright.protocol.Failure;

/**
 * What a run set out to do, stored before its first change so that another can finish or undo it.
 *
 * @param operation what kind of work it is, which says how to read {@code work}
 * @param summary the work in words, such as "replace the ingress network"
 * @param remedy what to run to finish it
 */
public record Journal(
    int format,
    String operation,
    String summary,
    String remedy,
    String startedBy,
    String startedAt,
    Map<String, Object> work) {
  public static final int FORMAT = 1;

  /** The swarm config that holds it. */
  public static final String CONFIG = "swarmwright-journal";

  /** A config's data cannot change, so a journal that had to is kept in this label. */
  static final String AMENDED = "swarmwright.amended";

  public static Journal begin(
      Run run, String hostname, String operation, String summary, String remedy, Record work) {
    return new Journal(
        FORMAT,
        operation,
        summary,
        remedy,
        Lock.holderName(hostname),
        run.time().now().truncatedTo(ChronoUnit.SECONDS).toString(),
        Documents.toMap(work));
  }

  /** The swarm's unfinished work, if any. Call this on a manager. */
  public static Optional<Journal> find(Docker manager) {
    return manager.configs().named(CONFIG).map(Journal::in);
  }

  static Journal in(Config config) {
    return parse(config.labels().getOrDefault(AMENDED, config.text()), "swarm config " + CONFIG);
  }

  public static Journal parse(String text, String place) {
    Journal journal;
    try {
      journal = Documents.read(text, Journal.class);
    } catch (IllegalArgumentException e) {
      throw unusable(place, "is not a journal that this release can read");
    }
    if (journal.format() != FORMAT) {
      throw unusable(
          place, "has format " + journal.format() + ", and this release reads format " + FORMAT);
    }
    return journal;
  }

  private static Failure unusable(String place, String why) {
    return new Failure(
        PlanCode.JOURNAL_UNUSABLE,
        "The "
            + place
            + " "
            + why
            + ". Nothing was changed. Finish the work with the release that began it.");
  }

  public <T> T work(Class<T> type) {
    return Documents.fromMap(work, type);
  }

  public Journal with(Record work) {
    return new Journal(
        format, operation, summary, remedy, startedBy, startedAt, Documents.toMap(work));
  }

  public String describe() {
    return "A run by "
        + startedBy
        + " began to "
        + summary
        + " at "
        + startedAt
        + " and has not finished.";
  }

  /** The refusal for a request that has other work to do. */
  public Failure blocksOtherWork() {
    return new Failure(
        PlanCode.OTHER_WORK_UNFINISHED,
        describe() + " Nothing was changed. If it no longer runs: " + remedy);
  }
}
