package swarmwright.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static swarmwright.protocol.ErrorCode.JOURNAL_UNUSABLE;
import static swarmwright.protocol.ErrorCode.LOCKED;

import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import swarmwright.docker.Network;
import swarmwright.json.Documents;
import swarmwright.plan.Change;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;

/**
 * A node's journal for one network, which can be read while its daemon is down. Its lock ends with
 * its process.
 */
final class JournalFile implements AutoCloseable {
  private static final FileAttribute<?> OWNER_ONLY =
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));

  private final Path path;
  private @Nullable FileChannel lock;
  private @Nullable Journal stored;

  JournalFile(Args args, String host, String network) {
    String daemon = host.replace("/var/run/", "/run/").replaceAll("[^A-Za-z0-9]+", "-");
    Path folder = args.get(RunOptions.STATE_DIR);
    if (network.equals(Network.GWBRIDGE)) {
      path = folder.resolve("gwbridge-" + daemon + ".json");
    } else {
      // A member of the docker group may change a local network, and cannot write to the usual
      // folder.
      boolean isOwn =
          folder.equals(Path.of(RunOptions.USUAL_STATE_DIR))
              && !System.getProperty("user.name").equals("root");
      path =
          (isOwn ? Path.of(System.getProperty("user.home"), ".local/state/swarmwright") : folder)
              .resolve("network-" + daemon + "-" + URLEncoder.encode(network, UTF_8) + ".json");
    }
  }

  /** The local networks of this daemon that have a journal. */
  static List<String> networks(Args args, String host) {
    Path nameless = new JournalFile(args, host, "").path.toAbsolutePath();
    String start = String.valueOf(nameless.getFileName()).replaceFirst("\\.json$", "");
    String[] files = Objects.requireNonNull(nameless.getParent()).toFile().list();
    return Stream.ofNullable(files)
        .flatMap(Stream::of)
        .filter(name -> name.startsWith(start) && name.endsWith(".json"))
        .map(
            name -> URLDecoder.decode(name.substring(start.length(), name.lastIndexOf('.')), UTF_8))
        .sorted()
        .toList();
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

  Optional<String> whyNotWritable() {
    Path nearest = path.toAbsolutePath();
    while (Files.notExists(nearest)) {
      nearest = Objects.requireNonNull(nearest.getParent());
    }
    return Files.isWritable(nearest)
        ? Optional.empty()
        : Optional.of(
            "This user cannot write the journal " + path + ". Use become, or set state_dir");
  }

  /** Locks the file if it has not yet, and stores the change unless it has. */
  void keep(Change change, Supplier<Journal> fresh) {
    try {
      if (lock == null) {
        lock();
      }
      Journal journal =
          Optional.ofNullable(stored)
              .or(this::read)
              .map(old -> old.with(change, List.of()))
              .orElseGet(fresh);
      if (!journal.equals(stored)) {
        Files.deleteIfExists(sibling(".new"));
        Files.writeString(
            Files.createFile(sibling(".new"), OWNER_ONLY),
            Documents.write(journal),
            StandardOpenOption.SYNC);
        Files.move(sibling(".new"), path, StandardCopyOption.ATOMIC_MOVE);
        stored = journal;
      }
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /** Leaves the step in hand in the lock's file. A full disk must not stop the step. */
  void note(String step) {
    try {
      Objects.requireNonNull(lock).truncate(0).write(UTF_8.encode(step), 0);
    } catch (IOException full) {
      // The status then lacks the step.
    }
  }

  Optional<RunStatus> status() {
    Optional<Journal> journal = read();
    if (journal.isEmpty() || Files.notExists(sibling(".lock"))) {
      return journal.map(found -> RunStatus.of(found, false, ""));
    }
    try (FileChannel channel = FileChannel.open(sibling(".lock"), StandardOpenOption.READ)) {
      String step = new String(Files.readAllBytes(sibling(".lock")), UTF_8);
      return Optional.of(RunStatus.of(journal.get(), !tryLock(channel, true), step));
    } catch (NoSuchFileException ended) {
      return Optional.empty();
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private void lock() throws IOException {
    Files.createDirectories(Objects.requireNonNull(path.toAbsolutePath().getParent()));
    FileChannel channel =
        FileChannel.open(sibling(".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (!tryLock(channel, false)) {
      channel.close();
      throw new Failure(
          LOCKED,
          "Another run is at work on this node. "
              + read().flatMap(Journal::unfinished).map(other -> other.account() + " ").orElse("")
              + "Nothing was changed.");
    }
    lock = channel;
  }

  private static boolean tryLock(FileChannel channel, boolean isShared) throws IOException {
    try {
      return channel.tryLock(0, Long.MAX_VALUE, isShared) != null;
    } catch (OverlappingFileLockException heldInThisProcess) {
      return false;
    }
  }

  void delete() {
    try {
      for (Path file : List.of(path, sibling(".new"), sibling(".lock"))) {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      throw unusable(e);
    }
    close();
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

  private Path sibling(String suffix) {
    return Path.of(path + suffix);
  }

  private Failure unusable(Exception cause) {
    return new Failure(
        JOURNAL_UNUSABLE,
        "The journal "
            + path
            + " cannot be used ("
            + cause.getClass().getSimpleName()
            + "). Check its folder's permissions and free space.");
  }
}
