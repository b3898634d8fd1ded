package swarmwright.platform;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The command line of this machine's Docker daemon. */
public final class DaemonProcess {
  private DaemonProcess() {}

  /**
   * Returns each flag with its value, or empty unless exactly one dockerd runs in this network
   * namespace.
   */
  public static Optional<Map<String, String>> flags() {
    List<ProcessHandle> daemons =
        ProcessHandle.allProcesses().filter(DaemonProcess::isLocalDockerd).toList();
    if (daemons.size() != 1) {
      return Optional.empty();
    }
    Map<String, String> flags = new TreeMap<>();
    String last = "";
    for (String word : daemons.get(0).info().arguments().orElse(new String[0])) {
      if (word.startsWith("--")) {
        String[] parts = word.substring(2).split("=", 2);
        last = parts[0];
        flags.put(last, parts.length > 1 ? parts[1] : "");
      } else {
        flags.replace(last, "", word);
      }
    }
    return Optional.of(flags);
  }

  private static boolean isLocalDockerd(ProcessHandle process) {
    Path folder = Path.of("/proc", String.valueOf(process.pid()));
    try {
      return Files.readString(folder.resolve("comm")).equals("dockerd\n")
          && Files.readSymbolicLink(folder.resolve("ns/net"))
              .equals(Files.readSymbolicLink(Path.of("/proc/self/ns/net")));
    } catch (IOException endedOrHidden) {
      return false;
    }
  }
}
