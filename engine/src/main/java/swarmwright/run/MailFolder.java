package swarmwright.run;

import static swarmwright.protocol.ErrorCode.HOSTS_MISSING;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import swarmwright.json.Documents;
import swarmwright.protocol.Failure;

/**
 * A mailbox in a private folder, which lasts as long as the engine. The engine writes {@code
 * out.N}, and the playbook writes {@code in.N} and {@code visit}.
 */
public final class MailFolder implements Mailbox {
  private static final Pattern VISIT = Pattern.compile("(\\d{1,9}) (\\w+)\n");

  private record Answers(List<Answer> answers) {}

  private final Path folder;
  private int posted;

  /** A folder that exists may be somebody else's, and is refused. */
  public MailFolder(Path folder) {
    this.folder = folder;
    try {
      Files.createDirectory(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  @Override
  public void post(Letter letter) {
    try {
      Files.move(
          Files.writeString(folder.resolve("draft"), Documents.write(letter) + "\n"),
          folder.resolve("out." + posted),
          StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw unusable(e);
    }
    posted++;
  }

  @Override
  public int posted() {
    return posted;
  }

  @Override
  public Optional<Visit> lastVisit() {
    return read("visit")
        .map(VISIT::matcher)
        .filter(Matcher::matches)
        .map(
            found ->
                new Visit(
                    found.group(2),
                    Integer.parseInt(found.group(1)),
                    found.group(2).equals("last")));
  }

  @Override
  public Optional<List<Answer>> answersTo(int number) {
    return read("in." + number).map(text -> Documents.read(text, Answers.class).answers());
  }

  private Optional<String> read(String name) {
    try {
      return Optional.of(Files.readString(folder.resolve(name)));
    } catch (NoSuchFileException notYet) {
      return Optional.empty();
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /** It moves first, so that a visit cannot leave a file behind. A leftover must not fail a run. */
  @Override
  public void close() {
    File closed = new File(folder + ".closed");
    if (folder.toFile().renameTo(closed)) {
      Stream.ofNullable(closed.listFiles()).flatMap(Stream::of).forEach(File::delete);
      closed.delete();
    }
  }

  private Failure unusable(IOException cause) {
    return new Halt(
        HOSTS_MISSING,
        "The playbook cannot be reached through the folder "
            + folder
            + " ("
            + cause.getClass().getSimpleName()
            + "). Check its parent's permissions and free space.");
  }
}
