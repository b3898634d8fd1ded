package swarmwright.member;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import swarmwright.docker.Docker;
import swarmwright.docker.Info;

/**
 * What can be learnt of a daemon from the machine that it runs on, if the engine runs there too.
 */
record Machine(Docker docker, Info info) {
  /** A unix socket may be forwarded or mounted from elsewhere, so the hostnames must agree too. */
  boolean isThisOne() {
    try {
      return docker.connection().isLocal()
          && Files.readString(Path.of("/proc/sys/kernel/hostname")).strip().equals(info.hostname());
    } catch (IOException notLinux) {
      return false;
    }
  }

  /** Whether leaving could erase a manager's copy of the swarm. Without proof, it could. */
  boolean mayHoldSwarmState() {
    if (!seesStateDirectory()) {
      return !info.nodeId().isEmpty()
          || !(info.state().equals("pending") || info.error().matches("(?s).*(join|rpc error).*"));
    }
    return Files.exists(stateDirectory().resolve("raft"));
  }

  /** The authority that this node trusts. It is public, and identifies the swarm. */
  Optional<byte[]> rootCertificate() {
    try {
      return seesStateDirectory()
          ? Optional.of(
              Files.readAllBytes(stateDirectory().resolve("certificates/swarm-root-ca.crt")))
          : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private boolean seesStateDirectory() {
    return isThisOne() && Files.isReadable(stateDirectory());
  }

  private Path stateDirectory() {
    return Path.of(info.rootDir(), "swarm");
  }
}
