package swarmwright.platform;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Asks sudo and systemd whether a command that restarts a unit would work, without running it. */
public final class RestartCommand {
  private RestartCommand() {}

  /** Returns why the command would fail, if known. Only sudo and systemctl commands are checked. */
  public static Optional<String> whyNot(List<String> argv, boolean isRoot, Duration patience) {
    if (!is(argv, "sudo")) {
      return whyNoUnit(argv, isRoot, patience);
    }
    List<String> inner = argv.stream().skip(1).dropWhile(word -> word.equals("-n")).toList();
    if (inner.isEmpty() || inner.get(0).startsWith("-")) {
      return Optional.empty();
    }
    return new Command(Stream.concat(Stream.of(argv.get(0), "-n", "-l"), inner.stream()).toList())
        .run(patience)
        .map(why -> "sudo does not allow it without a password. Asking sudo " + why)
        .or(() -> whyNoUnit(inner, true, patience));
  }

  private static Optional<String> whyNoUnit(List<String> argv, boolean isRoot, Duration patience) {
    if (!is(argv, "systemctl") || argv.size() != 3 || !argv.get(1).equals("restart")) {
      return Optional.empty();
    }
    if (!isRoot) {
      return Optional.of("it needs root. Use become");
    }
    String cause = "systemd does not run the daemon as " + argv.get(2);
    return new Command(List.of(argv.get(0), "is-active", argv.get(2)))
        .run(patience)
        .map(why -> cause + " (\"systemctl is-active\" " + why + "). Set restart_command");
  }

  private static boolean is(List<String> argv, String program) {
    return Path.of(argv.get(0)).endsWith(program);
  }
}
