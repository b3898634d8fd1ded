package swarmwright.gwbridge;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import swarmwright.docker.Connection;
import swarmwright.docker.Documents;
import swarmwright.plan.Journal;
import swarmwright.plan.Obstacles;
import swarmwright.plan.PlanCode;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;

/** The node's journal: a file for each daemon, guarded by a lock that ends with its process. */
final class JournalFile implements AutoCloseable {
  private final Path path;
  private @Nullable FileChannel lock;

  JournalFile(Args args) {
    String daemon =
        args.get(Connection.HOST).replace("/var/run/", "/run/").replaceAll("[^A-Za-z0-9]+", "-");
    path = args.get(GwbridgeOptions.STATE_DIR).resolve("gwbridge-" + daemon + ".json");
  }

  Optional<Journal> read() {
    try {
      return Files.exists(path)
          ? Optional.of(Journal.parse(Files.readString(path), "file " + path))
          : Optional.empty();
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  void checkWritable(Obstacles obstacles) {
    Path nearest = path.toAbsolutePath();
    while (Files.notExists(nearest)) {
      nearest = Objects.requireNonNull(nearest.getParent());
    }
    if (!Files.isWritable(nearest)) {
      obstacles.add(
          PlanCode.JOURNAL_UNUSABLE,
          "This user cannot write the journal " + path + ". Use become, or set state_dir");
    }
  }

  /** Locks the journal, and checks that it is still the one that the plan was made from. */
  void lock(Optional<Journal> planned) {
    try {
      Files.createDirectories(folder());
      lock =
          FileChannel.open(sibling(".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (lock.tryLock() != null && read().equals(planned)) {
        return;
      }
    } catch (IOException | OverlappingFileLockException e) {
      throw unusable(e);
    }
    throw new Failure(
        PlanCode.LOCKED,
        "Another run is rebuilding this node's bridge. "
            + read().map(journal -> journal.describe() + " ").orElse("")
            + "Nothing was changed.");
  }

  void write(Journal journal) {
    try {
      Files.writeString(
          sibling(".new"),
          Documents.write(journal),
          StandardOpenOption.CREATE,
          StandardOpenOption.TRUNCATE_EXISTING,
          StandardOpenOption.SYNC);
      Files.move(sibling(".new"), path, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  void delete() {
    try {
      Files.deleteIfExists(path);
      Files.deleteIfExists(sibling(".lock"));
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  @Override
  public void close() {
    try {
      if (lock != null) {
        lock.close();
      }
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private Path folder() {
    return Objects.requireNonNull(path.toAbsolutePath().getParent());
  }

  private Path sibling(String suffix) {
    return Path.of(path + suffix);
  }

  private Failure unusable(Exception cause) {
    return new Failure(
        PlanCode.JOURNAL_UNUSABLE,
        "The journal "
            + path
            + " cannot be used ("
            + cause.getClass().getSimpleName()
            + "). Check its folder's permissions and free space.");
  }
}
