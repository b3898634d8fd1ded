package swarmwright.platform;

import java.io.IOException;
import java.util.concurrent.FutureTask;

/** Runs work on daemon threads, which never keep the engine alive. */
public final class Background {
  /** Work on a stream. */
  public interface Transfer {
    void run() throws IOException;
  }

  private Background() {}

  /** A broken stream ends the transfer silently. The reader of the other direction reports it. */
  public static void start(Transfer transfer) {
    execute(
        new FutureTask<>(
            () -> {
              transfer.run();
              return true;
            }));
  }

  public static void execute(Runnable work) {
    Thread thread = new Thread(work);
    thread.setDaemon(true);
    thread.start();
  }
}
