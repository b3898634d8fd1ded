package swarmwright.platform;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Names a process so that a later one on the same machine can tell that it has ended. */
public final class ProcessMark {
  private ProcessMark() {}

  public static String ofThisProcess() {
    return scope().orElse("unknown/") + ProcessHandle.current().pid();
  }

  /** True only when it is certain. A process on another machine, or of another user, may live. */
  public static boolean hasEnded(String mark) {
    return scope()
        .filter(mark::startsWith)
        .map(scope -> mark.substring(scope.length()))
        .filter(pid -> pid.matches("\\d+") && Files.notExists(Path.of("/proc", pid)))
        .isPresent();
  }

  /** What a process ID is unique within: one boot and PID namespace, and under hidepid one user. */
  private static Optional<String> scope() {
    try {
      return Optional.of(
          Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip()
              + "/"
              + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"))
              + "/"
              + System.getProperty("user.name")
              + "/");
    } catch (IOException notLinux) {
      return Optional.empty();
    }
  }
}
