package swarmwright.platform;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.DefaultExecutor;
import org.apache.commons.exec.ExecuteStreamHandler;

/**
 * The system's ssh, with the user's own configuration, keys and known hosts.
 *
 * @param user empty to leave it to ssh
 * @param port 0 to leave it to ssh
 */
public record Ssh(String user, String host, int port, Duration connectTimeout) {
  private static final int SHOWN_CHARACTERS = 500;

  /**
   * Connects a remote command to two streams until it ends, which it does when its input ends.
   *
   * @param command words that the remote shell will see, so they must need no quoting
   * @throws IOException with what ssh said, unless it exited with 0
   */
  public void pipe(List<String> command, InputStream input, OutputStream output)
      throws IOException {
    List<String> words =
        new ArrayList<>(
            List.of(
                "-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=" + connectTimeout.toSeconds()));
    if (!user.isEmpty()) {
      words.addAll(List.of("-l", user));
    }
    if (port != 0) {
      words.addAll(List.of("-p", String.valueOf(port)));
    }
    words.addAll(List.of("--", host));
    words.addAll(command);

    Streams streams = new Streams(input, output);
    DefaultExecutor executor = DefaultExecutor.builder().setExecuteStreamHandler(streams).get();
    executor.setExitValues(null);
    int status =
        executor.execute(new CommandLine("ssh").addArguments(words.toArray(String[]::new), false));
    if (status != 0) {
      String errors =
          streams.errors.toString(UTF_8).strip().replaceAll("\\s+", " ").replaceFirst("\\.$", "");
      String tail = errors.substring(Math.max(0, errors.length() - SHOWN_CHARACTERS));
      throw new IOException("ssh exited with " + status + ": " + tail);
    }
  }

  /** Commons Exec's own pumps do not flush, and a request would wait in their buffer. */
  private static final class Streams implements ExecuteStreamHandler {
    private final InputStream input;
    private final OutputStream output;
    private final ByteArrayOutputStream errors = new ByteArrayOutputStream();
    private final CountDownLatch errorsRead = new CountDownLatch(1);
    private InputStream stdout = InputStream.nullInputStream();

    Streams(InputStream input, OutputStream output) {
      this.input = input;
      this.output = output;
    }

    @Override
    public void setProcessInputStream(OutputStream stdin) {
      Background.start(
          () -> {
            try (stdin) {
              byte[] buffer = new byte[8192];
              for (int count = input.read(buffer); count >= 0; count = input.read(buffer)) {
                stdin.write(buffer, 0, count);
                stdin.flush();
              }
            }
          });
    }

    @Override
    public void setProcessErrorStream(InputStream stderr) {
      Background.start(
          () -> {
            stderr.transferTo(errors);
            errorsRead.countDown();
          });
    }

    @Override
    public void setProcessOutputStream(InputStream stream) {
      stdout = stream;
    }

    @Override
    public void start() throws IOException {
      stdout.transferTo(output);
    }

    @Override
    public void stop() {
      try {
        // A control master that ssh leaves behind may hold the pipe open.
        errorsRead.await(1, TimeUnit.SECONDS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
