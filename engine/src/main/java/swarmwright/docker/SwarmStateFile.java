package swarmwright.docker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static swarmwright.protocol.ErrorCode.DAEMON_CONFIG_UNUSABLE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Optional;
import swarmwright.json.Json;
import swarmwright.protocol.Failure;

/**
 * The swarm's address pool in a daemon's docker-state.json. A daemon reads the file only as it
 * starts, and at once writes it back without the keys that it does not know. It writes nothing as
 * it stops. So an edit keeps the old values under a key of its own, which is gone as soon as the
 * daemon runs with the new ones.
 */
public record SwarmStateFile(Path path) {
  private static final String RUNNING = "SwarmwrightRunning";

  /** What the daemon runs with, and what it will have after a restart. */
  public record Pools(SwarmPool running, SwarmPool next) {
    public boolean give(SwarmPool wanted, SwarmPool made) {
      return running.over(made).equals(wanted) && next.over(made).equals(wanted);
    }
  }

  /**
   * Empty unless this process can read that node's own folder. Another daemon may have the same
   * path here, so the node's certificate must be there: it holds the node's ID as plain text.
   */
  public static Optional<SwarmStateFile> of(Info node) {
    Path folder = Path.of(node.rootDir(), "swarm");
    try {
      String[] pem =
          Files.readString(folder.resolve("certificates/swarm-node.crt")).split("-----", -1);
      return !node.nodeId().isEmpty()
              && pem.length > 2
              && new String(Base64.getMimeDecoder().decode(pem[2]), ISO_8859_1)
                  .contains(node.nodeId())
          ? Optional.of(new SwarmStateFile(folder.resolve("docker-state.json")))
          : Optional.empty();
    } catch (IOException | IllegalArgumentException unreadable) {
      return Optional.empty();
    }
  }

  public static Optional<Pools> poolsOf(Info node) {
    return of(node).flatMap(SwarmStateFile::pools);
  }

  public Optional<Pools> pools() {
    return tree().map(SwarmStateFile::poolsIn);
  }

  /** Changes the pool alone, for the daemon's next start. */
  public void write(SwarmPool wanted) {
    ObjectNode tree = tree().orElseThrow(() -> unusable("cannot be read"));
    Pools pools = poolsIn(tree);
    if (pools.next().equals(wanted)) {
      return;
    }
    put(tree, wanted).remove(RUNNING);
    if (!pools.running().equals(wanted)) {
      put(tree.putObject(RUNNING), pools.running());
    }
    try {
      DaemonFile.replace(path, path, Json.pretty(tree));
    } catch (IOException e) {
      throw unusable("cannot be written. Check its folder's permissions and free space");
    }
  }

  private Optional<ObjectNode> tree() {
    try (InputStream file = Files.newInputStream(path)) {
      return Json.read(file) instanceof ObjectNode tree ? Optional.of(tree) : Optional.empty();
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }

  private static Pools poolsIn(JsonNode tree) {
    return new Pools(poolIn(tree.has(RUNNING) ? tree.path(RUNNING) : tree), poolIn(tree));
  }

  private static SwarmPool poolIn(JsonNode tree) {
    return new SwarmPool(
        Json.each(tree.path("DefaultAddressPool"), JsonNode::asText),
        tree.path("SubnetSize").asInt(),
        tree.path("DataPathPort").asInt());
  }

  /** An empty list would mean Docker's built-in pool, and null means the swarm's. */
  private static ObjectNode put(ObjectNode tree, SwarmPool pool) {
    tree.putNull("DefaultAddressPool");
    if (!pool.ranges().isEmpty()) {
      pool.ranges().forEach(tree.putArray("DefaultAddressPool")::add);
    }
    return tree.put("SubnetSize", pool.subnetSize()).put("DataPathPort", pool.dataPathPort());
  }

  private Failure unusable(String why) {
    return new Failure(DAEMON_CONFIG_UNUSABLE, "The file " + path + " " + why + ".");
  }
}
