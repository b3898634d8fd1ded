package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import swarmwright.json.Json;

/** A daemon's containers. */
public final class Containers {
  private final Api api;

  Containers(Api api) {
    this.api = api;
  }

  /** Stopped ones too. */
  public List<Container> list() {
    return api.list("/containers/json?all=true", Container::of);
  }

  /** Whether it was started with {@code --rm}. */
  public boolean isRemovedWhenStopped(String id) {
    return api.find(path(id, "json"))
        .filter(raw -> raw.at("/HostConfig/AutoRemove").asBoolean())
        .isPresent();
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

  /** Empty until it has run to its end. */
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

  /** Kills it if it runs. */
  public void remove(String id) {
    api.delete("/containers/" + Api.escape(id) + "?force=true");
  }

  public List<Mount> mounts(String id) {
    return api.find(path(id, "json"))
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
