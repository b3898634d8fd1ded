package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A service's spec. An edit gives a copy that keeps every other field, known here or not. */
public final class ServiceSpec {
  private static final String PLACEMENT = "/TaskTemplate/Placement";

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
    return raw.path("Mode").has("ReplicatedJob") || raw.path("Mode").has("GlobalJob");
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
    return raw.at("/TaskTemplate/ContainerSpec/Mounts")
        .valueStream()
        .anyMatch(
            mount ->
                !mount.path("ReadOnly").asBoolean() && !Json.text(mount, "/Type").equals("tmpfs"));
  }

  public boolean reservesResources() {
    return !raw.at("/TaskTemplate/Resources/Reservations").isEmpty();
  }

  public ServiceSpec withLabel(String key, String value) {
    return edit(spec -> spec.withObjectProperty("Labels").put(key, value));
  }

  public ServiceSpec withoutLabel(String key) {
    return edit(spec -> spec.withObjectProperty("Labels").remove(key));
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

  public ServiceSpec withoutEmptyPlacement() {
    return raw.at(PLACEMENT).valueStream().allMatch(value -> value.isArray() && value.isEmpty())
        ? edit(spec -> spec.withObjectProperty("TaskTemplate").remove("Placement"))
        : this;
  }

  public ServiceSpec withUpdatePolicy(@Nullable UpdatePolicy policy) {
    return edit(spec -> spec.set("UpdateConfig", policy == null ? null : policy.toJson()));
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
