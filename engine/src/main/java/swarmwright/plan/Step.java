package swarmwright.plan;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import swarmwright.json.Documents;

/** One thing to do, where it must be done, and the services or containers that it interrupts. */
public record Step(StepKind kind, Location location, String description, List<String> interrupts) {
  /** Which daemon a step needs. */
  public enum Location {
    MANAGER,
    NODE,
    EVERY_NODE
  }

  public static Step onManager(StepKind kind, String description) {
    return new Step(kind, Location.MANAGER, description, List.of());
  }

  public static Step onNode(StepKind kind, String description) {
    return new Step(kind, Location.NODE, description, List.of());
  }

  public static Step onEveryNode(StepKind kind, String description) {
    return new Step(kind, Location.EVERY_NODE, description, List.of());
  }

  public Step interrupting(List<String> names) {
    return new Step(kind, location, description, names);
  }

  /** An entry of a result's {@code plan} key. */
  public Map<String, Object> describe() {
    return new TreeMap<>(
        Map.of(
            "step",
            description,
            "interrupts",
            interrupts,
            "kind",
            Documents.kindOf(kind),
            "on",
            location.name().toLowerCase(Locale.ROOT)));
  }
}
