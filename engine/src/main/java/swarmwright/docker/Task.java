package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import swarmwright.json.Json;
import swarmwright.json.Word;

/**
 * A swarm task.
 *
 * @param serviceId empty for the task that attaches a standalone container to an overlay
 * @param addresses its addresses on each network, by network ID
 * @param template a hash of what it runs, and where
 * @param workload a hash of what it runs, as in {@link ServiceSpec#workload}
 * @param placement a hash of where it may run, as in {@link ServiceSpec#placement}
 * @param restarts how many tasks with the same spec ended in its slot just before it; 0 unless
 *     counted
 */
public record Task(
    String id,
    String serviceId,
    String nodeId,
    int slot,
    TaskState state,
    TaskState desiredState,
    String error,
    String containerId,
    Instant updatedAt,
    Map<String, List<String>> addresses,
    int template,
    int workload,
    int placement,
    int restarts) {

  /**
   * Matches Docker's errors for a task that cannot start because of its network. It is applied at
   * the start of the error, so a user's names and paths cannot match.
   */
  private static final Pattern NETWORK_FAULT =
      Pattern.compile(
          "(?i)(starting container failed: |failed to set up container networking: |Error response"
              + " from daemon: )*((network|subnet) sandbox join failed|invalid endpoint"
              + " settings|invalid pool request|pool overlaps|error creating vxlan|could not find"
              + " an available IP)");

  static Task of(JsonNode raw) {
    Map<String, List<String>> addresses = new TreeMap<>();
    for (JsonNode each : raw.path("NetworksAttachments")) {
      addresses.put(
          Json.text(each, "/Network/ID"), Json.each(each.path("Addresses"), JsonNode::asText));
    }
    String container =
        raw.at("/Spec/NetworkAttachmentSpec/ContainerID")
            .asText(Json.text(raw, "/Status/ContainerStatus/ContainerID"));
    return new Task(
        Json.text(raw, "/ID"),
        Json.text(raw, "/ServiceID"),
        Json.text(raw, "/NodeID"),
        raw.path("Slot").asInt(),
        Word.of(Json.text(raw, "/Status/State"), TaskState.NEW),
        Word.of(Json.text(raw, "/DesiredState"), TaskState.NEW),
        Json.text(raw, "/Status/Err"),
        container,
        Instant.parse(Json.text(raw, "/UpdatedAt")),
        addresses,
        raw.path("Spec").hashCode(),
        ServiceSpec.workload(raw.path("Spec")),
        ServiceSpec.placement(raw.at("/Spec/Placement")),
        0);
  }

  public Task after(int restarts) {
    return new Task(
        id,
        serviceId,
        nodeId,
        slot,
        state,
        desiredState,
        error,
        containerId,
        updatedAt,
        addresses,
        template,
        workload,
        placement,
        restarts);
  }

  /** Identifies the task's slot or, in a global service, its node. */
  public String place() {
    return serviceId + "/" + (slot > 0 ? slot : nodeId);
  }

  /**
   * Whether the task has a container or may still get one. A task that was shut down before it was
   * scheduled never will, although in a global service it has a node and stays pending.
   */
  public boolean isLive() {
    return !state.hasEnded() && (isWanted() || state.compareTo(TaskState.PENDING) > 0);
  }

  public boolean isWanted() {
    return !desiredState.hasEnded();
  }

  public boolean isRunning() {
    return state == TaskState.RUNNING && isWanted();
  }

  /** Whether it has its addresses, and waits for the scheduler to give it a node. */
  public boolean isUnplaced() {
    return state == TaskState.PENDING && nodeId.isEmpty() && isWanted();
  }

  /** Whether the scheduler has tried and failed to place the task. */
  public boolean hasNoRoom() {
    return state == TaskState.PENDING && isWanted() && !error.isEmpty();
  }

  /** Whether it waits for what other tasks hold: reservations, or a port on the host. */
  public boolean isCrowdedOut() {
    return hasNoRoom()
        && (error.contains("insufficient resources") || error.contains("host-mode port"));
  }

  public boolean isOn(String networkId) {
    return addresses.containsKey(networkId);
  }

  /** Whether the node rejected the task because it lacks the image. */
  public boolean lacksImage() {
    return error.contains("No such image");
  }

  public boolean hasNetworkError() {
    return NETWORK_FAULT.matcher(error).lookingAt();
  }
}
