package swarmwright.docker;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import swarmwright.json.Json;

/** A swarm's services and their tasks. */
public final class Services {
  /** Docker looks up each ID of a filter by itself, so past this many the whole list is quicker. */
  private static final int MOST_FILTERS = 100;

  private final Api api;

  Services(Api api) {
    this.api = api;
  }

  /** Lists the services, sorted by name. */
  public List<Service> list() {
    return api.list("/services", Service::of).stream()
        .sorted(Comparator.comparing(Service::name))
        .toList();
  }

  /** Lists the services with these IDs that exist, sorted by name. */
  public List<Service> list(Set<String> ids) {
    if (ids.isEmpty()) {
      return List.of();
    }
    return api.list(filtered("/services", "id", ids), Service::of).stream()
        .filter(service -> ids.contains(service.id()))
        .sorted(Comparator.comparing(Service::name))
        .toList();
  }

  /** Fails as transient if one of the services has just been removed. */
  public List<Task> tasksOf(List<Service> services) {
    Set<String> ids = services.stream().map(Service::id).collect(Collectors.toSet());
    if (ids.isEmpty()) {
      return List.of();
    }
    try {
      return api.list(filtered("/tasks", "service", ids), Task::of).stream()
          .filter(task -> ids.contains(task.serviceId()))
          .toList();
    } catch (DockerException e) {
      throw e.isNotFound() ? new DockerException(503, e.getMessage()) : e;
    }
  }

  /**
   * Lists a node's tasks. Docker rejects the filter for a removed node, so all tasks are read then.
   */
  public List<Task> tasksOn(String nodeId) {
    try {
      return api.list("/tasks?" + Api.filter("node", nodeId), Task::of);
    } catch (DockerException e) {
      if (!e.isNotFound()) {
        throw e;
      }
      return tasks().stream().filter(task -> task.nodeId().equals(nodeId)).toList();
    }
  }

  public boolean anyHasLabel(String key) {
    return api.list("/services?" + Api.filter("label", key), Service::of).stream()
        .anyMatch(service -> service.spec().labels().containsKey(key));
  }

  /** Returns a config's text without its comments, or "" if the config is gone. */
  public String configText(String id) {
    return api.find("/configs/" + Api.escape(id))
        .map(raw -> Config.of(raw).text().replaceAll("(?m)^\\s*(#|;|//).*", ""))
        .orElse("");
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

  /** Creates a service that never has a task, and so needs neither its image nor an address. */
  public void createIdle(String name, Map<String, String> labels, String networkId) {
    ObjectNode spec = Json.object().put("Name", name).set("Labels", Json.object(labels));
    spec.withObject("/TaskTemplate/ContainerSpec").put("Image", "swarmwright-placeholder");
    spec.withArray("/TaskTemplate/Networks").addObject().put("Target", networkId);
    spec.withObject("/Mode/Replicated").put("Replicas", 0);
    spec.putObject("EndpointSpec").put("Mode", "dnsrr");
    api.post("/services/create", spec);
  }

  /**
   * Creates a global service on the ingress network, labelled with its name. Its image is an ID,
   * which no node pulls or has.
   */
  public void createWitness(String name) {
    ObjectNode spec =
        Json.object().put("Name", name).set("Labels", Json.object(Map.of(name, "true")));
    spec.withObject("/TaskTemplate/ContainerSpec").put("Image", "sha256:" + "0".repeat(64));
    spec.withObject("/TaskTemplate/RestartPolicy").put("Condition", "none");
    spec.withObject("/Mode/Global");
    spec.withArray("/EndpointSpec/Ports").add(new Port("", "tcp", 9, 0, "ingress").toJson());
    api.post("/services/create", spec);
  }

  /** Every service's tasks, in one request. */
  public List<Task> tasks() {
    return api.list("/tasks", Task::of);
  }

  /** The tasks that attach standalone containers to overlays, which a plain list leaves out. */
  public List<Task> attachments() {
    return api.list("/tasks?" + Api.filter("runtime", "attachment"), Task::of);
  }

  private static String filtered(String path, String key, Set<String> ids) {
    return ids.size() > MOST_FILTERS ? path : path + "?" + Api.filter(key, ids);
  }
}
