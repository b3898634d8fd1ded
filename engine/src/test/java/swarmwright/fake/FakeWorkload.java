package swarmwright.fake;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** How the program of one service behaves, and where it has run. */
public final class FakeWorkload {
  final List<Integer> starts = new ArrayList<>();
  boolean hangs;
  boolean exits;
  Duration startTime = Duration.ofMillis(300);
  private Supplier<String> error = () -> "";

  FakeWorkload() {}

  /** Each task that starts from now on fails with this error. */
  public void fail(String message) {
    failWhile(() -> true, message);
  }

  public void failWhile(BooleanSupplier condition, String message) {
    error = () -> condition.getAsBoolean() ? message : "";
  }

  /** Each task that starts from now on stays in the state "starting". */
  public void hang() {
    hangs = true;
  }

  /** Each task that starts from now on is healthy only after so long. */
  public void startIn(Duration time) {
    startTime = time;
  }

  /** Each task ends with status 0 as soon as it has run. */
  public void exit() {
    exits = true;
  }

  public void heal() {
    error = () -> "";
    hangs = false;
  }

  /** The node of each task that has come to run, in order. */
  public List<Integer> starts() {
    return List.copyOf(starts);
  }

  String error() {
    return error.get();
  }
}
