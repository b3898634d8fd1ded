package swarmwright.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A finished process. */
public record Exec(int status, String out, String err) {
  private static final Duration LIMIT = Duration.ofMinutes(10);

  /** A process that was started with its output going to files. */
  public record Started(Process process, Path out, Path err) {
    public Exec await() {
      try {
        if (!process.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS)) {
          process.destroyForcibly();
          throw new AssertionError("Still running after " + LIMIT + ":\n" + Files.readString(err));
        }
        Exec exec = new Exec(process.exitValue(), Files.readString(out), Files.readString(err));
        Files.delete(out);
        Files.delete(err);
        return exec;
      } catch (IOException | InterruptedException e) {
        throw new AssertionError(e);
      }
    }
  }

  public static Started start(List<String> argv, Map<String, String> environment, String input) {
    try {
      Path out = Files.createTempFile("swarmwright-test", ".out");
      Path err = Files.createTempFile("swarmwright-test", ".err");
      ProcessBuilder builder =
          new ProcessBuilder(argv).redirectOutput(out.toFile()).redirectError(err.toFile());
      builder.environment().putAll(environment);
      Process process = builder.start();
      try (OutputStream stdin = process.getOutputStream()) {
        stdin.write(input.getBytes(UTF_8));
      }
      return new Started(process, out, err);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Standard output, of a process that must have succeeded. */
  public String checked() {
    assertThat(status).as("exit status; output: %s%s", out, err).isZero();
    return out.strip();
  }
}
