package swarmwright.docker;

import java.util.Comparator;
import java.util.List;

/** A swarm's services and their tasks. */
public final class Services {
  private final Api api;

  Services(Api api) {
    this.api = api;
  }

  /** By name. */
  public List<Service> list() {
    return api.list("/services", Service::of).stream()
        .sorted(Comparator.comparing(Service::name))
        .toList();
  }

  /** Fails as a conflict if the name is taken. */
  public void create(ServiceSpec spec) {
    api.post("/services/create", spec.raw());
  }

  public void remove(String id) {
    api.delete("/services/" + Api.escape(id));
  }

  /** Fails as transient if the service has changed since it was read. */
  public void update(Service service, ServiceSpec spec) {
    api.post(
        "/services/" + Api.escape(service.id()) + "/update?version=" + service.version(),
        spec.raw());
  }

  /** Every service's tasks, in one request. */
  public List<Task> tasks() {
    return api.list("/tasks", Task::of);
  }

  /** The tasks that attach standalone containers to overlays, which a plain list leaves out. */
  public List<Task> attachments() {
    return api.list("/tasks?" + Api.filter("runtime", "attachment"), Task::of);
  }
}
