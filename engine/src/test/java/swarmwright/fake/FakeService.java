package swarmwright.fake;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;

/** A service. Its ID is its name. */
final class FakeService {
  final String id;
  final FakeWorkload workload;
  ObjectNode spec;
  ObjectNode previousSpec;
  ObjectNode endpoint = Trees.object();

  /** The IDs of the networks that its tasks get, the ingress network's too. */
  List<String> networks = List.of();

  FakeTemplate template;
  int version;
  Instant updatedAt;
  String updateState = "";
  long nextBatchAt;

  /** The version at which its spec last changed. That ends any update that was under way. */
  int updatingSince;

  FakeService(String id, FakeWorkload workload) {
    this.id = id;
    this.workload = workload;
  }

  boolean isGlobal() {
    return spec.path("Mode").has("Global") || spec.path("Mode").has("GlobalJob");
  }

  boolean isJob() {
    return spec.path("Mode").has("ReplicatedJob") || spec.path("Mode").has("GlobalJob");
  }

  int replicas() {
    return spec.path("Mode").path("Replicated").path("Replicas").asInt(1);
  }

  /** Whether a task that has ended in this state, or was moved away, gets a successor. */
  boolean restartsAfter(String state) {
    return switch (spec.at("/TaskTemplate/RestartPolicy/Condition")
        .asText(isJob() ? "on-failure" : "any")) {
      case "none" -> false;
      case "on-failure" -> !state.equals("complete");
      default -> true;
    };
  }

  ObjectNode show() {
    ObjectNode shown = Trees.stored(id, version, updatedAt);
    shown.set("Spec", spec);
    if (previousSpec != null) {
      shown.set("PreviousSpec", previousSpec);
    }
    if (!updateState.isEmpty()) {
      shown.putObject("UpdateStatus").put("State", updateState);
    }
    return shown.set("Endpoint", endpoint);
  }
}
