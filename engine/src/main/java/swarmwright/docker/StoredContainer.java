package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import swarmwright.json.Json;

/** Reads container state that a local daemon stores on disk but omits from its API. */
final class StoredContainer {
  private StoredContainer() {}

  /**
   * Whether the swarm picked the container's address on that network. The API shows such an address
   * as a fixed one. False if the file cannot be read.
   */
  static boolean hasPickedAddress(Path rootDir, String containerId, String network) {
    return read(rootDir, containerId)
        .at("/NetworkSettings/Networks")
        .path(network)
        .path("IPAMOperational")
        .asBoolean();
  }

  /** A missing node if the file cannot be read. */
  static JsonNode read(Path rootDir, String containerId) {
    try (InputStream stored =
        Files.newInputStream(
            rootDir.resolve(Path.of("containers", containerId, "config.v2.json")))) {
      return Json.read(stored);
    } catch (IOException unreadable) {
      return Json.object().missingNode();
    }
  }
}
