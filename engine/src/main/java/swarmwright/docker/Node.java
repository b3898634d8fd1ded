package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.Map;
import swarmwright.json.Json;
import swarmwright.json.Word;

/**
 * A node's record on the managers.
 *
 * @param address where the managers see it connect from
 * @param managerAddress its raft address and port; empty unless it is a member of the raft group
 * @param name for messages: the hostname, with the start of the ID if another node has it too, or
 *     the ID of a node that never gave one
 * @param isPausedByRun whether a run has paused it temporarily; {@code spec} then shows the
 *     operator's settings, in which it is active
 */
public record Node(
    String id,
    long version,
    NodeSpec spec,
    String hostname,
    NodeStatus state,
    String address,
    String managerAddress,
    boolean isReachable,
    boolean isLeader,
    String os,
    String architecture,
    Map<String, String> engineLabels,
    Resources resources,
    Instant updatedAt,
    String name,
    boolean isPausedByRun) {

  /** Set and removed in the same update as the pause, so that any later run can end it. */
  public static final String PAUSE_LABEL = "swarmwright.paused";

  static Node of(JsonNode raw) {
    NodeSpec spec =
        new NodeSpec(
            Json.text(raw, "/Spec/Name"),
            Word.of(Json.text(raw, "/Spec/Role"), Role.WORKER),
            Word.of(Json.text(raw, "/Spec/Availability"), Availability.ACTIVE),
            Json.textMap(raw.at("/Spec/Labels")));
    String hostname = Json.text(raw, "/Description/Hostname");
    boolean isPausedByRun =
        spec.availability() == Availability.PAUSE && spec.labels().containsKey(PAUSE_LABEL);
    return new Node(
        Json.text(raw, "/ID"),
        raw.at("/Version/Index").asLong(),
        isPausedByRun
            ? spec.withAvailability(Availability.ACTIVE).withLabel(PAUSE_LABEL, null)
            : spec,
        hostname,
        Word.of(Json.text(raw, "/Status/State"), NodeStatus.UNKNOWN),
        Json.text(raw, "/Status/Addr"),
        Json.text(raw, "/ManagerStatus/Addr"),
        Json.text(raw, "/ManagerStatus/Reachability").equals("reachable"),
        raw.at("/ManagerStatus/Leader").asBoolean(),
        Json.text(raw, "/Description/Platform/OS"),
        Json.text(raw, "/Description/Platform/Architecture"),
        Json.textMap(raw.at("/Description/Engine/Labels")),
        Resources.of(raw.at("/Description/Resources")),
        Instant.parse(Json.text(raw, "/UpdatedAt")),
        hostname.isEmpty() ? Json.text(raw, "/ID") : hostname,
        isPausedByRun);
  }

  /** Returns the node as it will be once it is Ready with this spec. */
  public Node restored(NodeSpec restoredSpec) {
    return new Node(
        id,
        version,
        restoredSpec,
        hostname,
        NodeStatus.READY,
        address,
        managerAddress,
        isManager(),
        isLeader,
        os,
        architecture,
        engineLabels,
        resources,
        updatedAt,
        name,
        false);
  }

  Node withIdInName() {
    return new Node(
        id,
        version,
        spec,
        hostname,
        state,
        address,
        managerAddress,
        isReachable,
        isLeader,
        os,
        architecture,
        engineLabels,
        resources,
        updatedAt,
        name + " [" + id.substring(0, Math.min(8, id.length())) + "]",
        isPausedByRun);
  }

  /**
   * The address at which other nodes reach it. A leader's own status may have no usable address.
   */
  public String reachedAt() {
    return isManager() ? managerAddress.replaceFirst(":\\d+$", "") : address;
  }

  public boolean isReady() {
    return state == NodeStatus.READY;
  }

  /** Whether it counts towards quorum. This lags behind the role in its spec. */
  public boolean isManager() {
    return !managerAddress.isEmpty();
  }

  public boolean takesTasks() {
    return isReady() && spec.availability() == Availability.ACTIVE;
  }
}
