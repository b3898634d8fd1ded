package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import swarmwright.json.Json;

/** The volumes of a daemon's tasks. */
public final class Volumes {
  private static final int LAST_API_WITH_VOLUME_LIST = 51;

  private final Api api;
  private final boolean isReadable;
  private @Nullable Map<String, Long> sizes;

  /**
   * What one task has mounted.
   *
   * @param unnamed whether each anonymous volume holds data, by its path in the container
   * @param shared the names of its volumes that are the same on every node
   */
  public record OfTask(Map<String, Boolean> unnamed, Set<String> shared) {
    public static final OfTask NONE = new OfTask(Map.of(), Set.of());
  }

  /** {@code isReadable} says that this process can read the daemon's files. */
  public Volumes(Docker docker, boolean isReadable) {
    this.api = docker.api();
    this.isReadable = isReadable;
  }

  /** By container ID. It makes no request for a task that has no volume. */
  public Map<String, OfTask> ofRunningTasks() {
    Map<String, OfTask> byContainer = new HashMap<>();
    for (JsonNode raw : api.list("/containers/json", each -> each)) {
      if (Container.of(raw).isTask()
          && raw.path("Mounts").findValuesAsText("Type").contains("volume")) {
        byContainer.put(Json.text(raw, "/Id"), of(Json.text(raw, "/Id")));
      }
    }
    return byContainer;
  }

  private OfTask of(String containerId) {
    OfTask volumes = new OfTask(new TreeMap<>(), new TreeSet<>());
    JsonNode raw = api.container(containerId).orElse(Json.object());
    List<String> named =
        Json.each(raw.at("/HostConfig/Mounts"), mount -> Json.text(mount, "/Source"));
    for (JsonNode mount : raw.path("Mounts")) {
      String name = Json.text(mount, "/Name");
      if (!Json.text(mount, "/Type").equals("volume")) {
        continue;
      }
      if (!named.contains(name)) {
        volumes.unnamed().put(Json.text(mount, "/Destination"), holdsData(mount, raw));
      } else if (!Json.text(mount, "/Driver").equals("local") && isShared(name)) {
        volumes.shared().add(name);
      }
    }
    return volumes;
  }

  private boolean isShared(String name) {
    return api.find("/volumes/" + Api.escape(name))
        .filter(raw -> Json.text(raw, "/Scope").equals("global"))
        .isPresent();
  }

  /** Returns true unless the volume is known to hold no data. */
  private boolean holdsData(JsonNode mount, JsonNode container) {
    if (!isReadable || !Json.text(mount, "/Driver").equals("local")) {
      return sizes().getOrDefault(Json.text(mount, "/Name"), -1L) != 0;
    }
    Instant created = Instant.parse(Json.text(container, "/Created"));
    Instant started = Instant.parse(Json.text(container, "/State/StartedAt"));
    try (Stream<Path> files = Files.walk(Path.of(Json.text(mount, "/Source")))) {
      return files.anyMatch(
          file ->
              Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                  && !isFromImage(file, created, started));
    } catch (IOException | UncheckedIOException changing) {
      return true;
    }
  }

  /** Docker fills a new volume with the image's files, and keeps their dates. */
  private static boolean isFromImage(Path file, Instant created, Instant started) {
    try {
      return Files.getLastModifiedTime(file).toInstant().isBefore(created)
          && ((FileTime) Files.getAttribute(file, "unix:ctime")).toInstant().isBefore(started);
    } catch (IOException changing) {
      return false;
    }
  }

  private Map<String, Long> sizes() {
    if (sizes == null) {
      Map<String, Long> found = new HashMap<>();
      sizes = found;
      try {
        JsonNode usage = api.atMost(LAST_API_WITH_VOLUME_LIST).get("/system/df?type=volume");
        for (JsonNode volume : usage.path("Volumes")) {
          found.put(Json.text(volume, "/Name"), volume.at("/UsageData/Size").asLong(-1));
        }
      } catch (DockerException tooSlowOrBusy) {
        return found;
      }
    }
    return sizes;
  }
}
