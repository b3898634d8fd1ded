package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import swarmwright.json.Json;

/** A daemon's images. */
public final class Images {
  private final Api api;

  Images(Api api) {
    this.api = api;
  }

  /** The ID of the image with this name. */
  public Optional<String> find(String name) {
    return inspect(name).map(Image::id);
  }

  public Optional<Image> inspect(String name) {
    return api.find("/images/" + Api.escape(name) + "/json").map(Image::of);
  }

  /** Lists the images. Their volumes are empty, because Docker's list omits them. */
  public List<Image> list() {
    return api.list("/images/json?all=true", Image::of);
  }

  /** Asks the registry about a tag, without pulling the image. */
  public RegistryAnswer askRegistry(String tag) {
    try {
      return new RegistryAnswer(
          RegistryAnswer.Kind.FOUND,
          Json.text(api.get("/distribution/" + Api.escape(tag) + "/json"), "/Descriptor/digest"));
    } catch (DockerException e) {
      boolean isDenied =
          e.status() == 401
              || e.status() == 403
              || e.getMessage().matches("(?is).*(unauthorized|denied|no basic auth).*");
      boolean isLacking = e.isNotFound() || e.getMessage().contains("manifest unknown");
      return new RegistryAnswer(
          isDenied
              ? RegistryAnswer.Kind.DENIED
              : isLacking ? RegistryAnswer.Kind.LACKING : RegistryAnswer.Kind.SILENT,
          "");
    }
  }

  /**
   * Loads an image that holds only links into /usr, unless it is there, and returns its ID. A
   * {@link Program} mounts the node's /usr in it, so nothing is pulled. Daemons with the same kind
   * of image store give it the same ID.
   *
   * @param name with its tag, and without a slash
   */
  public String loadHollow(String name, Map<String, String> labels) {
    Optional<String> existing = find(name);
    if (existing.isPresent()) {
      return existing.get();
    }
    JsonNode reply = api.upload("/images/load?quiet=true", hollow(name, labels));
    String error = "Docker did not load the image " + name + ": " + Json.text(reply, "/error");
    return find(name).orElseThrow(() -> new DockerException(500, error));
  }

  /** Fails as a conflict while a container uses it. */
  public void remove(String name) {
    api.delete("/images/" + Api.escape(name));
  }

  private static byte[] hollow(String name, Map<String, String> labels) {
    Tar root = new Tar().folder("run").folder("usr");
    for (String folder : List.of("bin", "sbin", "lib", "lib64")) {
      root.link(folder, "usr/" + folder);
    }
    byte[] layer = root.finish();

    // With no architecture it runs on any.
    ObjectNode config = Json.object().put("os", "linux");
    config.putObject("config").set("Labels", Json.object(new TreeMap<>(labels)));
    config
        .putObject("rootfs")
        .put("type", "layers")
        .putArray("diff_ids")
        .add("sha256:" + sha256(layer));

    ArrayNode manifest = config.arrayNode();
    ObjectNode entry = manifest.addObject().put("Config", "config.json");
    entry.putArray("RepoTags").add(name);
    entry.putArray("Layers").add("layer.tar");
    return new Tar()
        .file("layer.tar", layer)
        .file("config.json", Json.write(config))
        .file("manifest.json", Json.write(manifest))
        .finish();
  }

  private static String sha256(byte[] content) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
