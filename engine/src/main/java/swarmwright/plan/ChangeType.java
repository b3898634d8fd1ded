package swarmwright.plan;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import swarmwright.observe.Observer;
import swarmwright.swarm.Diagnosis;

/**
 * What the runner asks a capability about one kind of {@link Change}. A kind that needs none of
 * this has no type.
 */
public interface ChangeType {
  /**
   * The engine's one implementation is found by {@link ServiceLoader}, because it names packages
   * that depend on this one.
   */
  interface Registry {
    List<ChangeType> changeTypes();
  }

  List<ChangeType> ALL = ServiceLoader.load(Registry.class).findFirst().orElseThrow().changeTypes();

  static ChangeType of(Change change) {
    return ALL.stream().filter(type -> type.handles(change)).findFirst().orElse(any -> true);
  }

  boolean handles(Change change);

  /**
   * Asks the guards of a new, journalled change again when its turn comes, and returns it with the
   * services as they are by then.
   */
  default PlannedChange review(
      PlannedChange planned, Observer observer, Duration patience, Obstacles obstacles) {
    return planned;
  }

  /** Adds what stands in the way of one of the change's steps, beyond the step's own guard. */
  default void guard(
      PlannedChange planned, StepKind kind, StepContext context, Obstacles obstacles) {}

  /** Whether the change may begin now, while others of its batch are under way. */
  default boolean canJoinBatch(PlannedChange planned, Observer observer) {
    return false;
  }

  /** Whether its drain may begin while the tasks of its batch's other nodes are still moving. */
  default boolean canOverlapDrains(PlannedChange planned, Observer observer) {
    return false;
  }

  /** The reviewed change, made independent of the other nodes of its batch. */
  default PlannedChange withinBatch(PlannedChange planned, Set<String> nodeIds, Observer observer) {
    return planned;
  }

  /** Whether {@link #undo} must be told how the change's node stands. */
  default boolean needsDiagnosis(PlannedChange planned) {
    return false;
  }

  /** The steps that put a failed change back. Empty if there is nothing to put back. */
  default Optional<PlannedChange> undo(
      PlannedChange planned, Observer observer, Optional<Diagnosis> node) {
    return Optional.empty();
  }

  /**
   * The steps that are left of a journalled change, if a manager can tell them without a new
   * survey.
   */
  default Optional<PlannedChange> remainder(Change begun, Observer observer) {
    return Optional.empty();
  }

  /** The change in a journal of format 1, if that {@code operation} is this type's. */
  default Optional<Change> fromFormatOne(String operation, JsonNode work) {
    return Optional.empty();
  }
}
