package swarmwright.run;

import static swarmwright.protocol.ErrorCode.JOURNAL_UNUSABLE;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.json.Documents;
import swarmwright.json.Json;
import swarmwright.plan.Change;
import swarmwright.plan.ChangeType;
import swarmwright.plan.Unfinished;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;

/**
 * The aim of a run. It is stored before the run's first write, so that another run can finish or
 * undo the work.
 *
 * @param change empty if the work needs no journal, and the config only serves as the lock
 * @param others the changes of other nodes that are under way in the same batch
 */
record Journal(
    int format,
    String summary,
    String startedBy,
    String startedAt,
    Optional<Change> change,
    Optional<List<Change>> others) {
  static final int FORMAT = 2;

  /** A journal of more characters than this is compressed. */
  private static final int PLAIN = 64 * 1024;

  private record Packed(int format, String packed) {}

  private record FormatOne(String operation, String summary, String startedBy, String startedAt) {}

  static Journal of(Change change, String holder, Instant now) {
    return new Journal(
            FORMAT,
            "",
            holder,
            now.truncatedTo(ChronoUnit.SECONDS).toString(),
            Optional.empty(),
            Optional.empty())
        .with(change, List.of());
  }

  static Journal parse(String text, String place) {
    try {
      JsonNode tree = Json.read(text);
      int format = tree.path("format").asInt();
      if (format > FORMAT) {
        throw unusable(
            place, "has format " + format + ", and this release reads up to format " + FORMAT);
      }
      if (tree.has("packed")) {
        return Envelope.open(tree.path("packed").asText(), Journal.class);
      }
      return format == 1 ? readFormatOne(tree) : Documents.read(text, Journal.class);
    } catch (IllegalArgumentException e) {
      throw unusable(place, "is not a journal that this release can read");
    }
  }

  private static Journal readFormatOne(JsonNode tree) {
    FormatOne old = Documents.bind(Json.plain(tree), FormatOne.class);
    Change change =
        ChangeType.ALL.stream()
            .flatMap(type -> type.fromFormatOne(old.operation(), tree.path("work")).stream())
            .findFirst()
            .orElseThrow(IllegalArgumentException::new);
    return new Journal(
        FORMAT,
        old.summary(),
        old.startedBy(),
        old.startedAt(),
        Optional.of(change),
        Optional.empty());
  }

  private static Failure unusable(String place, String why) {
    return new Failure(
        JOURNAL_UNUSABLE,
        "The "
            + place
            + " "
            + why
            + ". Nothing was changed. Finish the work with the release that began it.");
  }

  /** As a swarm config holds it. */
  String text() {
    String plain = Documents.write(this);
    return plain.length() > PLAIN
        ? Documents.write(new Packed(FORMAT, Envelope.wrap(this)))
        : plain;
  }

  /**
   * With {@code next} if that needs a journal, and with the changes that are under way beside it.
   */
  Journal with(Change next, List<Change> beside) {
    List<Change> all =
        Stream.concat(beside.stream(), Stream.of(next).filter(Change::needsJournal)).toList();
    return new Journal(
        FORMAT,
        all.isEmpty() ? next.summary() : Words.list(all.stream().map(Change::summary).toList()),
        startedBy,
        startedAt,
        all.stream().findFirst(),
        Optional.of(all.stream().skip(1).toList()).filter(rest -> !rest.isEmpty()));
  }

  List<Change> changes() {
    return Stream.concat(change.stream(), others.stream().flatMap(List::stream)).toList();
  }

  /** Empty if somebody has edited it. */
  Optional<Instant> begunAt() {
    try {
      return Optional.of(Instant.parse(startedAt));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  Optional<Unfinished> unfinished() {
    return change.map(
        begun ->
            new Unfinished(
                begun,
                "A run by "
                    + startedBy
                    + " began to "
                    + summary
                    + " at "
                    + startedAt
                    + " and has not finished.",
                others.orElse(List.of())));
  }
}
