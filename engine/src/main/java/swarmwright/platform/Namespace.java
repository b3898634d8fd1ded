package swarmwright.platform;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A network namespace that is mounted at a path, as Docker's are. Entering it needs root. */
public record Namespace(Path path) {
  private static final int CLONE_NEWNET = 0x40000000;
  private static final int READ_ONLY = 0;
  private static final int MOST_SECONDS = 60;

  /** Work with sockets. */
  public interface Work<T> {
    T call() throws IOException;
  }

  /** Lists every namespace that this process can see, wherever the daemon's exec-root is. */
  public static List<Namespace> mounted() throws IOException {
    List<Namespace> namespaces = new ArrayList<>();
    for (String line : Files.readAllLines(Path.of("/proc/self/mounts"))) {
      String[] fields = line.split(" ", -1);
      if (fields[2].equals("nsfs")) {
        namespaces.add(new Namespace(Path.of(fields[1].replace("\\040", " "))));
      }
    }
    return namespaces;
  }

  public String name() {
    return String.valueOf(path.getFileName());
  }

  /** Runs the work in the namespace on a new thread, so that no other thread changes namespace. */
  public <T> T enter(Work<T> work) throws IOException {
    FutureTask<T> task =
        new FutureTask<>(
            () -> {
              int descriptor = Libc.checked("open", Libc.open(path.toString(), READ_ONLY));
              try {
                Libc.checked("setns", Libc.setns(descriptor, CLONE_NEWNET));
              } finally {
                Libc.close(descriptor);
              }
              return work.call();
            });
    Background.execute(task);
    try {
      return task.get(MOST_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException defect) {
        throw defect;
      }
      throw e.getCause() instanceof IOException cause
          ? cause
          : new IOException("the engine's native library does not load here", e);
    } catch (InterruptedException | TimeoutException e) {
      throw new IOException("it did not end within " + MOST_SECONDS + " s", e);
    }
  }
}
