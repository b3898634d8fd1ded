package swarmwright.docker;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import swarmwright.json.Json;

/**
 * One of the node's own programs, to be run in a {@linkplain Images#loadHollow hollow image}:
 * read-only, and with no capability but those named.
 *
 * @param image the image's ID, for which no daemon asks a registry
 */
public record Program(
    String image, List<String> command, Map<String, String> labels, List<String> capabilities) {
  private static final List<String> BORROWED = List.of("/usr", "/etc/alternatives");

  /** {@code shared} are further paths of the node, which it may write to. */
  ObjectNode asContainer(String network, List<String> shared) {
    // With a terminal the log is plain text.
    ObjectNode json = common("Cmd").put("Tty", true).put("StopSignal", "SIGKILL");
    ObjectNode host =
        json.putObject("HostConfig")
            .put("NetworkMode", network)
            .put("ReadonlyRootfs", true)
            .put("UsernsMode", "host");
    host.putObject("LogConfig").put("Type", "json-file");
    host.putArray("SecurityOpt").add("no-new-privileges").add("label=disable");
    host.putArray("CapDrop").add("ALL");
    capabilities.forEach(host.putArray("CapAdd")::add);
    ArrayNode mounts = mounts(host);
    shared.forEach(path -> bind(mounts, path));
    return json;
  }

  /** A service with one task on each Linux node. */
  public ServiceSpec asGlobalService(
      String name, List<String> networkIds, Map<String, String> sysctls) {
    ObjectNode container = common("Command").put("ReadOnly", true);
    container.set("Sysctls", Json.object(sysctls));
    container
        .putObject("Privileges")
        .put("NoNewPrivileges", true)
        .putObject("SELinuxContext")
        .put("Disable", true);
    container.putArray("CapabilityDrop").add("ALL");
    capabilities.forEach(container.putArray("CapabilityAdd")::add);
    mounts(container);
    ObjectNode json = Json.object().put("Name", name);
    json.set("Labels", Json.object(labels));
    json.putObject("Mode").putObject("Global");
    json.putObject("EndpointSpec").put("Mode", "dnsrr");
    json.putObject("TaskTemplate").set("ContainerSpec", container);
    return new ServiceSpec(json)
        .withConstraints(List.of("node.platform.os==linux"))
        .withAttachments(
            networkIds.stream().map(id -> new Attachment(id, List.of(), Map.of())).toList());
  }

  private ObjectNode common(String commandKey) {
    ObjectNode json = Json.object().put("Image", image);
    command.forEach(json.putArray(commandKey)::add);
    return json.set("Labels", Json.object(labels));
  }

  private static ArrayNode mounts(ObjectNode owner) {
    ArrayNode mounts = owner.putArray("Mounts");
    BORROWED.forEach(path -> bind(mounts, path).put("ReadOnly", true));
    mounts.addObject().put("Type", "tmpfs").put("Target", "/run");
    return mounts;
  }

  private static ObjectNode bind(ArrayNode mounts, String path) {
    return mounts.addObject().put("Type", "bind").put("Source", path).put("Target", path);
  }
}
