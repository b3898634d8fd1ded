package swarmwright.plan;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import swarmwright.json.Kinds;
import swarmwright.swarm.ClusterState;

/**
 * The state that one planned change is to reach. A journal stores this aim, and never how far the
 * run has got.
 */
@Kinds.Open
public interface Change {
  /** A phrase such as "replace the ingress network", which fits after "began to" and "Cannot". */
  String summary();

  /** Whether it must hold the swarm's lock. */
  boolean takesLock();

  /**
   * Whether it needs a journal, because a killed run could not be finished from the request alone.
   */
  default boolean needsJournal() {
    return false;
  }

  /**
   * If the node keeps a journal of its own for this change, the network after which that file is
   * named.
   */
  default Optional<String> keptOnNode() {
    return Optional.empty();
  }

  default List<NetworkTransition> transitions() {
    return List.of();
  }

  /** The first of its {@link #transitions}, which is the only one for most changes. */
  default Optional<NetworkTransition> replaces() {
    return transitions().stream().findFirst();
  }

  /**
   * Whether it could break a path between nodes or a published port. Making a network cannot, and
   * neither can deleting one that nothing uses.
   */
  default boolean disturbs() {
    return false;
  }

  /** Whether the run goes on without it if one of its guards refuses. */
  default boolean isOptional() {
    return false;
  }

  /** The node that it works on. Empty for a change of the whole swarm. */
  default String hostname() {
    return "";
  }

  /** Each ID that its node has had, if it restarts that node's daemon or joins it again. */
  default List<String> nodeIds() {
    return List.of();
  }

  /** Whether its node leaves the swarm meanwhile, so that it could not lead the change. */
  default boolean leavesSwarm() {
    return false;
  }

  /** For each service whose tasks it replaces, by ID, how many tasks ran before. */
  default Map<String, Integer> running() {
    return Map.of();
  }

  /** For each service that it may scale down meanwhile, by ID, how many replicas it had. */
  default Map<String, Integer> replicas() {
    return Map.of();
  }

  /** The part of this change that a step for every node reads. It must not grow with the swarm. */
  default Change excerpt() {
    return this;
  }

  /** What it interrupts, for the result. */
  default Optional<Outage> outage() {
    return Optional.empty();
  }

  /** What is different afterwards, for the run's summary. */
  default List<String> outcomes() {
    return transitions().stream().flatMap(transition -> transition.outcome().stream()).toList();
  }

  /** How its networks stand in this swarm, for the message of a failure. */
  default List<String> statusIn(ClusterState cluster) {
    return List.of();
  }

  /**
   * A sentence about the ports that are closed while it interrupts something.
   *
   * @param isReached whether it has got to the service of this name
   */
  default String closes(Predicate<String> isReached) {
    return "";
  }

  /** What that message adds about things that the managers cannot show. */
  default String unseen() {
    return "";
  }

  /**
   * What was interrupted. The summary merges the entries of nodes for which {@code isPlainDrain} is
   * set.
   */
  record Outage(String what, boolean isPlainDrain) {}

  /** What the operator should run if the change is left unfinished. */
  default String remedy() {
    return "run the same request again.";
  }

  /** The sentence that says how things stand once the change has been undone. */
  default String restored() {
    return "";
  }

  /** The sentence that says how things may stand if the change is neither finished nor undone. */
  default String stranded() {
    return "";
  }

  /** Short work that needs the lock, and that the next run finishes without a journal. */
  record Housekeeping(String summary) implements Change {
    @Override
    public boolean takesLock() {
      return true;
    }
  }

  /** It changes nothing by itself, and so needs no lock. */
  interface Inert extends Change {
    @Override
    default boolean takesLock() {
      return false;
    }
  }

  /** Steps that only check. */
  record Checkup(String summary) implements Inert {}

  /**
   * The run gives the lock back and waits here, while the playbook runs the operator's own tasks on
   * these hosts.
   *
   * @param reminder what a later failure must say, until the next pause
   */
  record Pause(String summary, List<String> hosts, String reminder) implements Inert {}

  /** The next {@code size} changes, each of one node, may be taken side by side. */
  record Batch(String summary, int size) implements Inert {}
}
