package swarmwright.platform;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.DefaultExecutor;
import org.apache.commons.exec.ExecuteWatchdog;
import org.apache.commons.exec.PumpStreamHandler;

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
    DefaultExecutor executor =
        new DefaultExecutor() {
          // Output goes to a file, as a daemon that the command starts would keep a pipe open.
          @Override
          protected Process launch(CommandLine line, Map<String, String> environment, Path folder)
              throws IOException {
            return new ProcessBuilder(line.toStrings())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
          }
        };
    executor.setExitValues(null);
    executor.setStreamHandler(new PumpStreamHandler(OutputStream.nullOutputStream()));
    ExecuteWatchdog watchdog = ExecuteWatchdog.builder().setTimeout(limit).get();
    executor.setWatchdog(watchdog);
    CommandLine line =
        new CommandLine(argv.get(0))
            .addArguments(argv.subList(1, argv.size()).toArray(String[]::new), false);
    FutureTask<Integer> exit = new FutureTask<>(() -> executor.execute(line));
    new Thread(exit).start();
    try {
      // The watchdog only asks the process to end, so it cannot be the deadline.
      int status = exit.get(limit.plusSeconds(1).toMillis(), TimeUnit.MILLISECONDS);
      if (!watchdog.killedProcess()) {
        return status == 0 ? Optional.empty() : Optional.of("exited with " + status + tail(output));
      }
    } catch (ExecutionException e) {
      throw new IOException(String.valueOf(e.getMessage()).replaceFirst("^[\\w.]+: ", ""), e);
    } catch (TimeoutException | InterruptedException e) {
      exit.cancel(true);
    }
    return Optional.of("did not end within " + limit.toSeconds() + " s");
  }

  private static String tail(Path output) throws IOException {
    String text = new String(Files.readAllBytes(output), UTF_8).strip();
    return text.isEmpty()
        ? ""
        : ": " + text.substring(Math.max(0, text.length() - SHOWN_CHARACTERS));
  }

  @Override
  public String toString() {
    return String.join(" ", argv);
  }
}
