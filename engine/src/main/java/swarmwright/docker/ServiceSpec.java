package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import swarmwright.address.Mention;
import swarmwright.json.Json;

/** A service's spec. An edit gives a copy that keeps every other field, known here or not. */
public final class ServiceSpec {
  /** A constraint that every node meets. */
  public static final String ANY_NODE = "node.id!=swarmwright-waiting";

  private static final String PLACEMENT = "/TaskTemplate/Placement";

  private static final String CONTAINER = "/TaskTemplate/ContainerSpec";

  private final ObjectNode raw;

  ServiceSpec(JsonNode raw) {
    this.raw = (ObjectNode) raw;
  }

  public String name() {
    return Json.text(raw, "/Name");
  }

  public Map<String, String> labels() {
    return Json.textMap(raw.path("Labels"));
  }

  public boolean isGlobal() {
    return raw.path("Mode").has("Global");
  }

  public boolean isJob() {
    return raw.path("Mode").has("ReplicatedJob") || isGlobalJob();
  }

  public boolean isGlobalJob() {
    return raw.path("Mode").has("GlobalJob");
  }

  /** 0 unless the service is replicated. */
  public int replicas() {
    return raw.at("/Mode/Replicated/Replicas").asInt();
  }

  /** 0 if there is no limit. */
  public int maxReplicasPerNode() {
    return raw.at(PLACEMENT + "/MaxReplicas").asInt();
  }

  public List<Port> ports() {
    return Json.each(raw.at("/EndpointSpec/Ports"), Port::of);
  }

  public boolean usesIngress() {
    return ports().stream().anyMatch(Port::usesIngress);
  }

  /** The ingress network is used by publishing a port, any other by an attachment. */
  public boolean uses(String networkId, boolean isIngress) {
    return isIngress
        ? usesIngress()
        : attachments().stream().anyMatch(each -> each.target().equals(networkId));
  }

  /** The conditions under which Swarm restarts a task. */
  public enum RestartCondition {
    ANY,
    ON_FAILURE,
    NONE
  }

  public RestartCondition restartCondition() {
    return RestartCondition.valueOf(
        raw.at("/TaskTemplate/RestartPolicy/Condition")
            .asText("any")
            .replace('-', '_')
            .toUpperCase(Locale.ROOT));
  }

  /**
   * The lifetime limit on a task's restarts, which also counts drains. It is 0 if there is no
   * limit, or if the limit applies only within a window.
   */
  public int maxRestarts() {
    JsonNode policy = raw.at("/TaskTemplate/RestartPolicy");
    return policy.path("Window").asLong() > 0 ? 0 : policy.path("MaxAttempts").asInt();
  }

  /** Empty if it is left at Docker's default. */
  public Optional<Duration> stopGracePeriod() {
    return Optional.of(raw.at(CONTAINER + "/StopGracePeriod"))
        .filter(JsonNode::isNumber)
        .map(nanos -> Duration.ofNanos(nanos.asLong()));
  }

  public List<Mount> mounts() {
    return Json.each(raw.at(CONTAINER + "/Mounts"), Mount::of);
  }

  public boolean hasLocalData() {
    return mounts().stream().anyMatch(Mount::holdsLocalData);
  }

  /** A service can also install a plugin, and then has no image. */
  public boolean runsContainers() {
    return !image().text().isEmpty();
  }

  public ImageName image() {
    return new ImageName(Json.text(raw, CONTAINER + "/Image"));
  }

  /** The names of the swarm configs that its tasks get, by ID. */
  public Map<String, String> configs() {
    Map<String, String> names = new TreeMap<>();
    raw.at(CONTAINER + "/Configs")
        .forEach(each -> names.put(Json.text(each, "/ConfigID"), Json.text(each, "/ConfigName")));
    return names;
  }

  /** Finds the addresses, and any of {@code knownIds}, in the tasks' settings. */
  public List<Mention> mentions(Set<String> knownIds) {
    JsonNode container = raw.at(CONTAINER);
    return new Texts()
            .addEnvironment(container.path("Env"))
            .addEach("label/", raw.path("Labels"))
            .addEach("label/", container.path("Labels"))
            .add("command", container.path("Command"))
            .add("command", container.path("Args"))
            .add("healthcheck", container.at("/Healthcheck/Test"))
            .add("host", container.path("Hosts"))
            .add("dns", container.path("DNSConfig"))
            .addEach("log-opt/", raw.at("/TaskTemplate/LogDriver/Options"))
            .add("mount", container.path("Mounts"))
            .mentions(knownIds)
            .stream()
            .filter(mention -> !mention.place().startsWith("label/swarmwright."))
            .toList();
  }

  public List<Attachment> attachments() {
    return Json.each(networksOwner(raw).path("Networks"), Attachment::of);
  }

  public boolean hasPlacement() {
    return raw.at(PLACEMENT).isObject();
  }

  public List<String> constraints() {
    return Json.each(raw.at(PLACEMENT + "/Constraints"), JsonNode::asText);
  }

  public Optional<UpdatePolicy> updatePolicy() {
    return Optional.of(raw.path("UpdateConfig")).filter(JsonNode::isObject).map(UpdatePolicy::of);
  }

  public boolean writesToMounts() {
    return mounts().stream().anyMatch(mount -> !mount.readOnly() && !mount.type().equals("tmpfs"));
  }

  /** Whether the spec defines a health check. A check in the image is not visible here. */
  public boolean hasHealthCheck() {
    return !raw.at(CONTAINER + "/Healthcheck/Test/0").asText("NONE").equals("NONE");
  }

  /** Returns the health check's timing, even if the command comes from the image. */
  public Optional<HealthCheck> healthCheck() {
    return Optional.of(raw.at(CONTAINER + "/Healthcheck"))
        .filter(check -> !check.isEmpty() && !check.at("/Test/0").asText().equals("NONE"))
        .map(HealthCheck::of);
  }

  public List<String> command() {
    return Json.each(raw.at(CONTAINER + "/Command"), JsonNode::asText);
  }

  /** What could be host names in its command, environment and health check. Some may be secrets. */
  public Set<String> words() {
    Set<String> words = new HashSet<>();
    for (String field : List.of("/Command", "/Args", "/Env", "/Healthcheck/Test")) {
      for (JsonNode text : raw.at(CONTAINER + field)) {
        words.addAll(List.of(text.asText().split("[^\\w.-]+", -1)));
        words.addAll(List.of(text.asText().split("[^\\w-]+", -1)));
      }
    }
    return words;
  }

  /** The resources that each task reserves. */
  public Resources reservations() {
    return Resources.of(raw.at("/TaskTemplate/Resources/Reservations"));
  }

  /** The ports that are published in host mode with a fixed number. */
  public List<Port> hostPorts() {
    return ports().stream().filter(port -> !port.usesIngress() && port.published() != 0).toList();
  }

  /** A hash of what its tasks run, whatever their placement. */
  public int workload() {
    return workload(raw.path("TaskTemplate"));
  }

  /** Docker names the runtime in a service's template, and not in a task's. */
  static int workload(JsonNode template) {
    return template
        .propertyStream()
        .filter(field -> !field.getKey().equals("Placement") && !field.getKey().equals("Runtime"))
        .mapToInt(Object::hashCode)
        .sum();
  }

  /**
   * A hash of where its tasks may run. It is 0 only without a Placement, and not for an empty one.
   */
  public int placement() {
    return placement(raw.at(PLACEMENT));
  }

  static int placement(JsonNode placement) {
    return placement.isObject()
        ? 1
            + placement
                .propertyStream()
                .filter(field -> !isUnset(field.getValue()))
                .mapToInt(Object::hashCode)
                .sum()
        : 0;
  }

  private static boolean isUnset(JsonNode field) {
    return field.isEmpty() && field.asInt() == 0;
  }

  public boolean hasPreferences() {
    return !raw.at(PLACEMENT + "/Preferences").isEmpty();
  }

  public ServiceMark mark() {
    return ServiceMark.in(labels());
  }

  public ServiceSpec with(ServiceMark mark) {
    return mark == ServiceMark.NONE
        ? withoutLabel(ServiceMark.LABEL)
        : withLabel(ServiceMark.LABEL, mark.word());
  }

  public ServiceSpec withLabel(String key, String value) {
    return edit(spec -> spec.withObjectProperty("Labels").put(key, value));
  }

  public ServiceSpec withoutLabel(String key) {
    return edit(spec -> spec.withObjectProperty("Labels").remove(key));
  }

  public ServiceSpec withTaskLabel(String key, String value) {
    return edit(spec -> spec.withObject(CONTAINER + "/Labels").put(key, value));
  }

  public ServiceSpec withoutTaskLabel(String key) {
    return edit(
        spec -> {
          if (spec.withObject(CONTAINER + "/Labels").<ObjectNode>without(key).isEmpty()) {
            spec.withObject(CONTAINER).remove("Labels");
          }
        });
  }

  /** An update with it restarts every task, as {@code --force} does. */
  public ServiceSpec forced() {
    long count = raw.at("/TaskTemplate/ForceUpdate").asLong();
    return edit(spec -> spec.withObjectProperty("TaskTemplate").put("ForceUpdate", count + 1));
  }

  public ServiceSpec withReplicas(int replicas) {
    return edit(spec -> spec.withObject("/Mode/Replicated").put("Replicas", replicas));
  }

  /** The EndpointSpec stays even when empty: without one, the allocator keeps the old ports. */
  public ServiceSpec withPorts(List<Port> ports) {
    return edit(
        spec ->
            spec.withObjectProperty("EndpointSpec")
                .putArray("Ports")
                .addAll(ports.stream().map(Port::toJson).toList()));
  }

  public ServiceSpec withAttachments(List<Attachment> attachments) {
    return edit(
        spec ->
            networksOwner(spec)
                .putArray("Networks")
                .addAll(attachments.stream().map(Attachment::toJson).toList()));
  }

  public ServiceSpec withConstraints(List<String> constraints) {
    return edit(
        spec -> constraints.forEach(spec.withObject(PLACEMENT).putArray("Constraints")::add));
  }

  public ServiceSpec withConstraint(String rule) {
    return withConstraints(
        Stream.concat(constraints().stream(), Stream.of(rule)).distinct().toList());
  }

  public ServiceSpec withoutConstraint(String rule) {
    return withConstraints(constraints().stream().filter(each -> !each.equals(rule)).toList());
  }

  public ServiceSpec withMaxReplicasPerNode(int limit) {
    return edit(spec -> spec.withObject(PLACEMENT).put("MaxReplicas", limit));
  }

  public ServiceSpec withoutEmptyPlacement() {
    return raw.at(PLACEMENT).valueStream().allMatch(ServiceSpec::isUnset)
        ? edit(spec -> spec.withObjectProperty("TaskTemplate").remove("Placement"))
        : this;
  }

  public ServiceSpec withUpdatePolicy(@Nullable UpdatePolicy policy) {
    return edit(spec -> spec.set("UpdateConfig", policy == null ? null : policy.toJson()));
  }

  /** Restricts new tasks to nodes with this operating system. Running tasks are not affected. */
  public ServiceSpec withPlatform(String os) {
    return edit(spec -> spec.withObject(PLACEMENT).putArray("Platforms").addObject().put("OS", os));
  }

  /**
   * A section of the spec that a run replaces temporarily. The original is saved in a label, where
   * a later run can find it too.
   */
  public enum Kept {
    UPDATE_POLICY("swarmwright.update-policy", "", "UpdateConfig"),
    PLACEMENT("swarmwright.placement", "/TaskTemplate", "Placement");

    private final String label;
    private final String parent;
    private final String key;

    Kept(String label, String parent, String key) {
      this.label = label;
      this.parent = parent;
      this.key = key;
    }
  }

  public boolean keeps(Kept section) {
    return labels().containsKey(section.label);
  }

  /** Saves the section, or its absence, in its label, unless a copy is already saved. */
  public ServiceSpec keeping(Kept section) {
    return keeps(section)
        ? this
        : withLabel(section.label, String.valueOf(raw.at(section.parent).get(section.key)));
  }

  /** Restores the section from its label, if a copy is saved there. */
  public ServiceSpec restoring(Kept section) {
    String copy = labels().get(section.label);
    return copy == null
        ? this
        : edit(spec -> ((ObjectNode) spec.at(section.parent)).set(section.key, Json.read(copy)))
            .forgetting(section);
  }

  public ServiceSpec forgetting(Kept section) {
    return withoutLabel(section.label);
  }

  ObjectNode raw() {
    return raw;
  }

  /** Services that old clients made list their networks at the top of the spec. */
  private static ObjectNode networksOwner(ObjectNode spec) {
    return spec.path("Networks").isEmpty() || !spec.at("/TaskTemplate/Networks").isEmpty()
        ? (ObjectNode) spec.path("TaskTemplate")
        : spec;
  }

  private ServiceSpec edit(Consumer<ObjectNode> change) {
    ObjectNode copy = raw.deepCopy();
    change.accept(copy);
    return new ServiceSpec(copy);
  }
}
