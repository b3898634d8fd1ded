package swarmwright.plan;

import java.util.Optional;
import java.util.function.Supplier;
import swarmwright.json.Kinds;
import swarmwright.protocol.Code;
import swarmwright.protocol.Failure;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Member;

/**
 * What a step does. Each kind is a record in its capability's package, and its name is the {@code
 * kind} in results and saved plans.
 *
 * <p>A step must be safe to repeat: it reads the state, writes what is missing, and returns once it
 * has checked the result. Whatever must survive a kill, such as a service's ports, belongs in the
 * {@link Change} and not here.
 */
@Kinds.Open
public interface StepKind {
  void perform(StepContext context);

  /** Adds what stands in the step's way now. Minutes may have passed since the plan was made. */
  default void guard(StepContext context, Obstacles obstacles) {}

  default boolean changes() {
    return !(this instanceof Check);
  }

  /**
   * Whether the change is put back if this step fails. If not, the journal keeps it for the next
   * run.
   *
   * @param isTakenApart whether the change has taken its node apart
   */
  default boolean canBeUndone(boolean isTakenApart, Code cause) {
    return !(this instanceof NotUndone);
  }

  /**
   * One node's share of a step for every node, or empty if it has none. A share must not grow with
   * the swarm.
   *
   * @param swarm read at most once for all the nodes
   */
  default Optional<StepKind> shareOf(Member node, Supplier<ClusterState> swarm) {
    return Optional.of(this);
  }

  /** The notes of earlier steps that this node's share reads. */
  default Notes notesFor(String host, Member node, Notes all) {
    return Notes.none();
  }

  /** What the step has proved or measured, as a line of the run's summary. */
  default Optional<String> proof(Notes notes) {
    return Optional.empty();
  }

  /** It only reads. */
  interface Check {}

  /** An undo after its failure would interrupt more, or meet the same fault. */
  interface NotUndone {}

  /** Once it has begun, the node serves again only after a restart or a join. */
  interface TakesApart {}

  /** It takes every task off the change's node, which begins an outage. */
  interface Drains {
    /**
     * Does what {@code perform} does, but for the wait, so that the drains of a batch can overlap.
     */
    void start(StepContext context);
  }

  /** The outage ends with the last step of this sort. */
  interface EndsOutage {}

  /** It needs the swarm's join token, which no plan may hold. */
  interface Joins {}

  /** All nodes must take it at once, however few forks the playbook has. */
  interface Urgent {}

  /** A node that cannot be asked is named in the result, and is no reason to undo the change. */
  interface ToleratesSilence {}

  /** It builds something for the change to use, which an undo only takes down. */
  interface Preparation {
    /** How the run ends if it has been undone from such a step, before anything was interrupted. */
    Failure refusal(String cause);
  }
}
