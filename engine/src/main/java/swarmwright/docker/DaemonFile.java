package swarmwright.docker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static swarmwright.protocol.ErrorCode.DAEMON_CONFIG_UNUSABLE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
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

  /** Whether it gives the daemon a bridge of the operator's in place of docker0. */
  public boolean namesBridge() {
    return !Json.text(tree(path), "/bridge").isEmpty();
  }

  public DaemonAddresses addresses() {
    ObjectNode others = tree(path).without(DaemonSettings.NONE.byKey().keySet());
    return new DaemonAddresses(
        new Texts().addEach("", others).mentions(Set.of()), Json.text(others, "/metrics-addr"));
  }

  /**
   * Changes these keys alone, moves the {@code addresses} under the {@link
   * DaemonAddresses#FOLLOWING} keys, and keeps the file as it was in a backup. If the backup is
   * just what is asked for, it comes back byte for byte.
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
        Files.move(backup, real, StandardCopyOption.ATOMIC_MOVE);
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
  private static void replace(Path file, Path model, String text) throws IOException {
    Path proposal = Path.of(file + ".swarmwright-new");
    try {
      if (Files.exists(model)) {
        Files.copy(
            model,
            proposal,
            StandardCopyOption.COPY_ATTRIBUTES,
            StandardCopyOption.REPLACE_EXISTING);
      }
      Files.writeString(
          proposal,
          text,
          StandardOpenOption.CREATE,
          StandardOpenOption.TRUNCATE_EXISTING,
          StandardOpenOption.SYNC);
      Files.move(proposal, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(proposal);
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
    tree.path(OPTIONS)
        .forEachEntry(
            (driver, options) -> {
              if (options.has(NetworkSpec.MTU)) {
                mtus.put(driver, options.path(NetworkSpec.MTU).asText());
              }
            });
    List<AddressPool> pools =
        Json.each(
            tree.path(POOLS),
            pool ->
                new AddressPool(
                    pool.path("base").asText(Json.text(pool, "/Base")),
                    pool.path("size").asInt(pool.path("Size").asInt())));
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
