package swarmwright.docker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static swarmwright.protocol.ErrorCode.DAEMON_CONFIG_UNUSABLE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import swarmwright.address.Mention;
import swarmwright.json.Json;
import swarmwright.protocol.Failure;

/** A daemon's configuration file. Its other keys may hold secrets, and never leave this class. */
public record DaemonFile(Path path) {
  private static final String BACKUP = ".swarmwright-backup";
  private static final String POOLS = "default-address-pools";
  private static final String OPTIONS = "default-network-opts";
  private static final int MAX_DEPTH = 32;

  public DaemonSettings read() {
    return settingsIn(tree(path));
  }

  /** Whether the file sets "bridge", which replaces docker0 with the operator's own bridge. */
  public boolean namesBridge() {
    return !Json.text(tree(path), "/bridge").isEmpty();
  }

  public DaemonAddresses addresses() {
    ObjectNode others = tree(path).without(DaemonSettings.NONE.byKey().keySet());
    return new DaemonAddresses(
        new Texts().addEach("", others).mentions(Set.of()), Json.text(others, "/metrics-addr"));
  }

  /**
   * Writes the settings, replaces {@code addresses} in the {@link DaemonAddresses#FOLLOWING} keys,
   * and backs up the old file. If the existing backup already has the wanted content, it is
   * restored byte for byte.
   */
  public void write(DaemonSettings wanted, Map<String, String> addresses) {
    ObjectNode old = tree(path);
    ObjectNode next = old.deepCopy();
    edit(next, wanted);
    DaemonAddresses.FOLLOWING.stream()
        .filter(next::has)
        .forEach(key -> next.set(key, readdress(next.path(key), addresses)));
    if (next.equals(old)) {
      return;
    }
    try {
      boolean exists = Files.exists(path);
      Path real = exists ? path.toRealPath() : path.toAbsolutePath();
      Path backup = Path.of(real + BACKUP);
      if (Files.exists(backup) && tree(backup).equals(Json.read(Json.pretty(next)))) {
        Files.move(backup, real, ATOMIC_MOVE);
        return;
      }
      Files.createDirectories(Objects.requireNonNull(real.getParent()));
      if (!exists) {
        replace(real, real, "{}\n");
      }
      replace(backup, real, Files.readString(real));
      replace(real, real, Json.pretty(next));
    } catch (IOException e) {
      throw unusable(
          "cannot be written ("
              + e.getClass().getSimpleName()
              + "). Check its folder's permissions and free space");
    }
  }

  private static JsonNode readdress(JsonNode value, Map<String, String> addresses) {
    return Json.read(Mention.readdress(new String(Json.write(value), UTF_8), addresses));
  }

  /** Writes a whole file or nothing, with the owner and mode of {@code model}. */
  static void replace(Path file, Path model, String text) throws IOException {
    Path temporary = Path.of(file + ".swarmwright-new");
    try {
      if (Files.exists(model)) {
        Files.copy(model, temporary, COPY_ATTRIBUTES, REPLACE_EXISTING);
      }
      Files.writeString(temporary, text, CREATE, TRUNCATE_EXISTING, SYNC);
      Files.move(temporary, file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
  }

  public boolean isWritable() {
    Path folder = Objects.requireNonNull(path.toAbsolutePath().getParent());
    while (Files.notExists(folder)) {
      folder = Objects.requireNonNull(folder.getParent());
    }
    return Files.isWritable(folder);
  }

  private ObjectNode tree(Path file) {
    try {
      JsonNode tree =
          Files.notExists(file) ? Json.object() : Json.parse(Files.readAllBytes(file), MAX_DEPTH);
      if (tree.isObject() || tree.isMissingNode()) {
        return tree.isObject() ? (ObjectNode) tree : Json.object();
      }
    } catch (FileSystemException e) {
      throw unusable("cannot be read. Use become");
    } catch (IOException notJson) {
      // The parser's message may quote a secret.
    }
    throw unusable(
        "is not one JSON object with each key once. Check it with \"dockerd --validate\"");
  }

  private Failure unusable(String why) {
    return new Failure(DAEMON_CONFIG_UNUSABLE, "The file " + path + " " + why + ".");
  }

  private static DaemonSettings settingsIn(JsonNode tree) {
    Map<String, String> mtus = new TreeMap<>();
    for (Map.Entry<String, JsonNode> driver : tree.path(OPTIONS).properties()) {
      if (driver.getValue().has(NetworkSpec.MTU)) {
        mtus.put(driver.getKey(), driver.getValue().path(NetworkSpec.MTU).asText());
      }
    }
    List<AddressPool> pools = new ArrayList<>();
    for (JsonNode pool : tree.path(POOLS)) {
      String base = pool.path("base").asText(Json.text(pool, "/Base"));
      pools.add(new AddressPool(base, pool.path("size").asInt(pool.path("Size").asInt())));
    }
    return new DaemonSettings(
        Json.text(tree, "/bip"),
        Json.text(tree, "/fixed-cidr"),
        Json.text(tree, "/default-gateway"),
        pools,
        tree.path("mtu").asInt(),
        mtus);
  }

  private static void edit(ObjectNode tree, DaemonSettings wanted) {
    DaemonSettings old = settingsIn(tree);
    for (String key : wanted.keysThatDifferFrom(old)) {
      String text = wanted.byKey().getOrDefault(key, "");
      if (key.equals(OPTIONS)) {
        editMtus(tree, old.defaultMtus(), wanted.defaultMtus());
      } else if (text.isEmpty()) {
        tree.remove(key);
      } else if (key.equals(POOLS)) {
        ArrayNode pools = tree.putArray(POOLS);
        wanted
            .addressPools()
            .forEach(pool -> pools.addObject().put("base", pool.base()).put("size", pool.size()));
      } else if (key.equals("mtu")) {
        tree.put(key, wanted.mtu());
      } else {
        tree.put(key, text);
      }
    }
  }

  private static void editMtus(
      ObjectNode tree, Map<String, String> old, Map<String, String> wanted) {
    ObjectNode drivers = tree.withObjectProperty(OPTIONS);
    old.keySet().forEach(driver -> drivers.withObjectProperty(driver).remove(NetworkSpec.MTU));
    wanted.forEach((driver, mtu) -> drivers.withObjectProperty(driver).put(NetworkSpec.MTU, mtu));
    if (drivers.removeIf(JsonNode::isEmpty).isEmpty()) {
      tree.remove(OPTIONS);
    }
  }
}
