package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import swarmwright.json.Json;

/** How a service's tasks are replaced; durations are in nanoseconds. Journals store it. */
public record UpdatePolicy(
    long parallelism,
    long delay,
    String failureAction,
    long monitor,
    double maxFailureRatio,
    String order) {
  static UpdatePolicy of(JsonNode raw) {
    return new UpdatePolicy(
        raw.path("Parallelism").asLong(),
        raw.path("Delay").asLong(),
        Json.text(raw, "/FailureAction"),
        raw.path("Monitor").asLong(),
        raw.path("MaxFailureRatio").asDouble(),
        Json.text(raw, "/Order"));
  }

  public boolean startsFirst() {
    return order.equals("start-first");
  }

  ObjectNode toJson() {
    return Json.object()
        .put("Parallelism", parallelism)
        .put("Delay", delay)
        .put("FailureAction", failureAction)
        .put("Monitor", monitor)
        .put("MaxFailureRatio", maxFailureRatio)
        .put("Order", order);
  }
}
