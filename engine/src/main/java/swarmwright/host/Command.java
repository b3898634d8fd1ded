package swarmwright.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A program and its arguments. No shell ever sees them. */
public record Command(List<String> argv) {
  private static final int SHOWN_CHARACTERS = 500;

  /** Whether the program exists and may be run, by its path or on PATH. */
  public boolean isExecutable() {
    if (argv.isEmpty()) {
      return false;
    }
    String program = argv.get(0);
    Stream<File> places =
        program.contains("/")
            ? Stream.of(new File(program))
            : Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(folder -> new File(folder, program));
    return places.anyMatch(file -> file.isFile() && file.canExecute());
  }

  /** Runs the program, and says what went wrong if it did not exit with 0 in time. */
  public Optional<String> run(Duration limit) {
    return run(limit, output -> {});
  }

  /** As {@link #run(Duration)}. If all went well, {@code reader} gets what the program printed. */
  public Optional<String> run(Duration limit, Consumer<String> reader) {
    try {
      Path output = Files.createTempFile("swarmwright-command", ".log");
      try {
        Optional<String> problem = execute(limit, output);
        if (problem.isEmpty()) {
          reader.accept(new String(Files.readAllBytes(output), UTF_8));
        }
        return problem;
      } finally {
        Files.delete(output);
      }
    } catch (IOException e) {
      return Optional.of("could not be started: " + e.getMessage());
    }
  }

  private Optional<String> execute(Duration limit, Path output) throws IOException {
    // Output goes to a file: a daemon that the command starts would hold a pipe open for good.
    Process process =
        new ProcessBuilder(argv).redirectErrorStream(true).redirectOutput(output.toFile()).start();
    process.getOutputStream().close();
    try {
      if (process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)) {
        return process.exitValue() == 0
            ? Optional.empty()
            : Optional.of("exited with " + process.exitValue() + lastWords(output));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    process.destroy();
    return Optional.of("did not end within " + limit.toSeconds() + " s");
  }

  private static String lastWords(Path output) throws IOException {
    String said = new String(Files.readAllBytes(output), UTF_8).strip();
    return said.isEmpty()
        ? ""
        : ": " + said.substring(Math.max(0, said.length() - SHOWN_CHARACTERS));
  }

  @Override
  public String toString() {
    return String.join(" ", argv);
  }
}
