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

  /**
   * True only if the process has certainly ended, which cannot be known of another machine or user.
   */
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
      String boot = Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
      Path namespace = Files.readSymbolicLink(Path.of("/proc/self/ns/pid"));
      return Optional.of(boot + "/" + namespace + "/" + System.getProperty("user.name") + "/");
    } catch (IOException notLinux) {
      return Optional.empty();
    }
  }
}
