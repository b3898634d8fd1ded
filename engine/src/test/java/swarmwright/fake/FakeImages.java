package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * One daemon's images. Unless a test says otherwise, it has pulled the image of every service, and
 * the registry still has the same. One that was loaded has its name for an ID.
 */
public final class FakeImages {
  static final String PULLED = "sha256:" + "a".repeat(64);
  private static final String DIGEST = "sha256:" + "d".repeat(64);

  final Set<String> names = new TreeSet<>();
  private final Map<String, Optional<String>> built = new TreeMap<>();
  private final Map<String, String> volumes = new TreeMap<>();
  private final FakeDaemon daemon;
  private String inRegistry = DIGEST;

  FakeImages(FakeDaemon daemon) {
    this.daemon = daemon;
  }

  /** Gives the tag to an image of this daemon's own, whose ID is that digit over and over. */
  public void build(String name, char digit) {
    built.put(name, Optional.of("sha256:" + String.valueOf(digit).repeat(64)));
  }

  public void lack(String name) {
    built.put(name, Optional.empty());
  }

  public void declareVolume(String name, String path) {
    volumes.put(name, path);
  }

  /** As this daemon sees it, the registry has another image under every tag. */
  public void moveTagsInRegistry() {
    inRegistry = "sha256:" + "e".repeat(64);
  }

  Optional<String> idOf(String name) {
    return built.getOrDefault(name, Optional.of(PULLED));
  }

  Optional<String> volumeOf(String name) {
    return Optional.ofNullable(volumes.get(name));
  }

  JsonNode list() {
    return Trees.array(
        Stream.concat(
                daemon.containers.all.stream().map(container -> container.image),
                built.keySet().stream())
            .distinct()
            .filter(name -> idOf(name).isPresent())
            .map(this::show));
  }

  ObjectNode askRegistry() {
    return Trees.object().set("Descriptor", Trees.object().put("digest", inRegistry));
  }

  ObjectNode inspect(String name) {
    if (names.contains(name)) {
      return Trees.object().put("Id", name);
    }
    if (name.startsWith("swarmwright") || idOf(name).isEmpty()) {
      throw Rejection.notFound("image", name);
    }
    return show(name);
  }

  private ObjectNode show(String name) {
    ObjectNode image = Trees.object().put("Id", idOf(name).orElseThrow());
    image.putArray("RepoTags").add(name + ":latest");
    if (!built.containsKey(name)) {
      image.putArray("RepoDigests").add(name + "@" + DIGEST);
    }
    volumeOf(name).ifPresent(path -> image.withObject("/Config/Volumes").putObject(path));
    return image;
  }

  void remove(String name) {
    inspect(name);
    if (daemon.containers.all.stream().anyMatch(container -> container.image.equals(name))) {
      throw new Rejection(409, "a container is using image " + name);
    }
    names.remove(name);
  }
}
