package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.json.Json;

/** A daemon's containers. */
public final class Containers {
  private static final int LAST_API_WITH_CHOSEN_MAC = 51;

  private final Api api;

  Containers(Api api) {
    this.api = api;
  }

  /** Lists all containers, including stopped ones. */
  public List<Container> list() {
    return api.list("/containers/json?all=true", Container::of);
  }

  /**
   * Inspects a container, or returns empty if it is gone.
   *
   * @param rootDir the daemon's data, if that is on this machine
   * @param knownIds the short IDs to look for in its settings
   */
  public Optional<ContainerDetail> detail(String id, Optional<Path> rootDir, Set<String> knownIds) {
    Optional<JsonNode> found = api.atMost(LAST_API_WITH_CHOSEN_MAC).container(id);
    JsonNode stored =
        rootDir.map(root -> StoredContainer.read(root, id)).orElse(Json.object().missingNode());
    return found.map(raw -> ContainerDetail.of(raw, stored, knownIds));
  }

  public Optional<ContainerDetail> detail(String id) {
    return detail(id, Optional.empty(), Set.of());
  }

  /**
   * {@code policy} is as in {@link ContainerDetail}. Setting it neither starts nor stops anything.
   */
  public void setRestartPolicy(String id, String policy) {
    String[] parts = policy.split(":", 2);
    ObjectNode update = Json.object();
    update
        .putObject("RestartPolicy")
        .put("Name", parts[0])
        .put("MaximumRetryCount", parts.length > 1 ? Integer.parseInt(parts[1]) : 0);
    api.post(path(id, "update"), update);
  }

  public void restart(String id) {
    api.trigger(path(id, "restart"));
  }

  /**
   * Creates a container, which is not started yet. Fails as a conflict if the name is taken.
   *
   * @param network "host", "none" or a network's ID
   * @param shared paths of the node that it may write to, each of which must exist
   */
  public void create(String name, Program program, String network, List<String> shared) {
    api.post("/containers/create?name=" + Api.escape(name), program.asContainer(network, shared));
  }

  /**
   * As {@link #create}, for a program that sees the node's network and its processes, and its /etc
   * under {@code root}.
   */
  public void createObserver(String name, Program program, String root) {
    ObjectNode json = program.asContainer("host", List.of());
    json.withObjectProperty("HostConfig")
        .put("PidMode", "host")
        .withArrayProperty("Mounts")
        .addObject()
        .put("Type", "bind")
        .put("Source", "/etc")
        .put("Target", root + "/etc")
        .put("ReadOnly", true);
    api.post("/containers/create?name=" + Api.escape(name), json);
  }

  /** Returns the exit status, or empty if the container has not exited. */
  public Optional<Integer> exitStatus(String id) {
    JsonNode state = api.get(path(id, "json")).path("State");
    return Json.text(state, "/Status").equals("exited")
        ? Optional.of(state.path("ExitCode").asInt())
        : Optional.empty();
  }

  /** The lines that a {@link Program} has printed. */
  public List<String> output(String id) {
    return api.text(path(id, "logs?stdout=true&stderr=true")).lines().toList();
  }

  /** Removes the container, and kills it first if it is running. */
  public void remove(String id) {
    api.delete("/containers/" + Api.escape(id) + "?force=true");
  }

  public List<Mount> mounts(String id) {
    return api.container(id)
        .map(raw -> Json.each(raw.at("/HostConfig/Mounts"), Mount::of))
        .orElse(List.of());
  }

  public void start(String id) {
    api.trigger(path(id, "start"));
  }

  public void stop(String id) {
    api.trigger(path(id, "stop"));
  }

  private static String path(String id, String action) {
    return "/containers/" + Api.escape(id) + "/" + action;
  }
}
