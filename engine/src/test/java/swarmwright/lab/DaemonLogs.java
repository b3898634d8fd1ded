package swarmwright.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** What the daemons of a lab have logged, for a test that failed. */
final class DaemonLogs {
  private static final int SHOWN = 2;

  /** Leaves out what every daemon says on a kernel without IPVS. */
  private static final Pattern NETWORK_ERROR =
      Pattern.compile("(?i)^(?!.*(ipvs|ipv4.vs)).*level=error.*(network|endpoint|sandbox)");

  private DaemonLogs() {}

  /** Copies the logs to {@code folder}, and returns each node's last errors about networks. */
  static String keep(Path lab, int nodes, Path folder) throws IOException {
    Files.createDirectories(folder);
    StringBuilder shown = new StringBuilder();
    for (int node = 1; node <= nodes; node++) {
      String name = "n" + node;
      byte[] log = Files.readAllBytes(lab.resolve(name + "/log"));
      Files.write(folder.resolve(name + ".log"), log);
      List<String> errors =
          new String(log, UTF_8).lines().filter(NETWORK_ERROR.asPredicate()).toList();
      errors.stream()
          .skip(Math.max(0, errors.size() - SHOWN))
          .forEach(line -> shown.append(name).append(": ").append(line).append('\n'));
    }
    return shown.toString();
  }
}
