package swarmwright.docker;

import java.util.List;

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
