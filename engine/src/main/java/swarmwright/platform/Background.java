package swarmwright.platform;

import java.io.IOException;
import java.util.concurrent.FutureTask;

/** Moves bytes on threads that never keep the engine alive. */
public final class Background {
  /** Work on a stream. */
  public interface Transfer {
    void run() throws IOException;
  }

  private Background() {}

  /** A broken stream ends the work. Whoever reads the other direction reports it. */
  public static void start(Transfer transfer) {
    Thread thread =
        new Thread(
            new FutureTask<>(
                () -> {
                  transfer.run();
                  return true;
                }));
    thread.setDaemon(true);
    thread.start();
  }
}
