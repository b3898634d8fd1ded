package swarmwright.fake;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import swarmwright.lab.TestJson;

/** A daemon's docker-state.json. It is on disk only after {@link FakeSwarm#keepStateFiles}. */
public final class FakeStateFile {
  private final FakeDaemon daemon;
  private ObjectNode loaded = Trees.object();
  private boolean isIgnored;

  FakeStateFile(FakeDaemon daemon) {
    this.daemon = daemon;
  }

  Path root() {
    return daemon.world.keepsStateFiles
        ? daemon.stateDir().resolveSibling("data")
        : Path.of("/nonexistent");
  }

  public Path path() {
    return root().resolve("swarm/docker-state.json");
  }

  /** The first range that this daemon hands out while it leads. */
  public String pool() {
    JsonNode made = daemon.membership.node.cluster.settings;
    return loaded.path("DataPathPort").asInt() != 0 && !loaded.path("DefaultAddressPool").isEmpty()
        ? loaded.at("/DefaultAddressPool/0").asText()
        : made.at("/DefaultAddrPool/0").asText("10.0.0.0/8");
  }

  /** At its next start, the daemon writes back what it ran with. */
  public void loseNextEdit() {
    isIgnored = true;
  }

  /** As a join does, and docker swarm init --force-new-cluster. */
  public void reset() {
    loaded = Trees.object().put("ListenAddr", "0.0.0.0:2377");
    save();
  }

  void load() {
    if (daemon.world.keepsStateFiles && !isIgnored) {
      try {
        loaded =
            TestJson.object(Files.readString(path()))
                .retain("ListenAddr", "DefaultAddressPool", "SubnetSize", "DataPathPort");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    isIgnored = false;
    save();
  }

  private void save() {
    if (!daemon.world.keepsStateFiles) {
      return;
    }
    try {
      Files.writeString(
          Files.createDirectories(path().resolveSibling("certificates")).resolve("swarm-node.crt"),
          "-----BEGIN CERTIFICATE-----\n"
              + Base64.getEncoder().encodeToString(daemon.nodeId().getBytes(UTF_8))
              + "\n-----END CERTIFICATE-----\n");
      Files.writeString(path(), loaded.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
