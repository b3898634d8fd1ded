package swarmwright.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The system's ssh, with the user's own configuration, keys and known hosts.
 *
 * @param user empty to leave it to ssh
 * @param port 0 to leave it to ssh
 */
public record Ssh(String user, String host, int port, Duration connectTimeout) {
  private static final int SHOWN_CHARACTERS = 500;

  /**
   * Joins a remote command to two streams until it ends, which it does at the end of its input.
   *
   * @param command words that the remote shell will see, so they must need no quoting
   * @throws IOException with what ssh said, unless it exited with 0
   */
  public void pipe(List<String> command, InputStream input, OutputStream output)
      throws IOException {
    List<String> words =
        new ArrayList<>(
            List.of(
                "ssh",
                "-T",
                "-o",
                "BatchMode=yes",
                "-o",
                "ConnectTimeout=" + connectTimeout.toSeconds()));
    if (!user.isEmpty()) {
      words.addAll(List.of("-l", user));
    }
    if (port != 0) {
      words.addAll(List.of("-p", String.valueOf(port)));
    }
    words.addAll(List.of("--", host));
    words.addAll(command);

    Process ssh = new ProcessBuilder(words).start();
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    CompletableFuture<Long> errorsRead = new CompletableFuture<>();
    Background.start(() -> feed(input, ssh.getOutputStream()));
    Background.start(() -> errorsRead.complete(ssh.getErrorStream().transferTo(errors)));
    try {
      ssh.getInputStream().transferTo(output);
    } catch (IOException e) {
      ssh.destroy();
      throw e;
    }
    int status = ssh.onExit().join().exitValue();
    if (status != 0) {
      // A control master that ssh leaves behind may hold the pipe open.
      errorsRead.completeOnTimeout(0L, 1, TimeUnit.SECONDS).join();
      String said = errors.toString(UTF_8).strip().replaceAll("\\s+", " ").replaceFirst("\\.$", "");
      throw new IOException(
          "ssh exited with "
              + status
              + ": "
              + said.substring(Math.max(0, said.length() - SHOWN_CHARACTERS)));
    }
  }

  /** Unlike transferTo, this flushes, without which a request would wait in the buffer. */
  private static void feed(InputStream input, OutputStream stdin) throws IOException {
    try (stdin) {
      byte[] buffer = new byte[8192];
      for (int count = input.read(buffer); count >= 0; count = input.read(buffer)) {
        stdin.write(buffer, 0, count);
        stdin.flush();
      }
    }
  }
}
