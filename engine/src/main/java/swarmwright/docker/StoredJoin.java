package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import swarmwright.json.Json;

/** Reads the file in which a daemon keeps how it joined its swarm. */
public final class StoredJoin {
  private StoredJoin() {}

  /** Returns empty if the file cannot be read. Reading it needs root. */
  public static Optional<Swarm.Addresses> read(Path dockerRoot) {
    try (InputStream file = Files.newInputStream(dockerRoot.resolve("swarm/docker-state.json"))) {
      JsonNode state = Json.read(file);
      return Optional.of(
          new Swarm.Addresses(
              Json.text(state, "/ListenAddr"),
              Json.text(state, "/AdvertiseAddr"),
              Json.text(state, "/DataPathAddr")));
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
