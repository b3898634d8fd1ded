package swarmwright.plan;

import java.util.List;
import java.util.Optional;

/** What a part of a plan aims at. A journal stores the aim, never progress. */
public sealed interface Change
    permits NetworkChange,
        Rebuild,
        Change.Membership,
        Change.Prune,
        Change.Reservation,
        Change.Checkup {
  /** Completes "began to" and "Cannot". */
  String summary();

  /** Whether it needs the swarm to itself. */
  boolean takesLock();

  /** Whether a kill would lose something that the request does not say. */
  default boolean needsJournal() {
    return false;
  }

  /** The network under whose name the node keeps a journal of its own, if it does. */
  default Optional<String> keptOnNode() {
    return Optional.empty();
  }

  default List<Swap> swaps() {
    return List.of();
  }

  /** The first of its {@link #swaps}. */
  default Optional<Swap> replaces() {
    return swaps().stream().findFirst();
  }

  /**
   * Whether it could break a path between nodes or a published port. Making a network cannot, and
   * neither can deleting one that nothing uses.
   */
  default boolean disturbs() {
    return false;
  }

  default Optional<Drain> drain() {
    return Optional.empty();
  }

  /** The published ports that are sent another way meanwhile. */
  default Optional<Steering> steering() {
    return Optional.empty();
  }

  /** What to run if it is left unfinished. */
  default String remedy() {
    return "run the same request again.";
  }

  /** How things stand once it is undone. */
  default String restored() {
    return "";
  }

  /** How things may stand if it is neither finished nor undone. */
  default String stranded() {
    return "";
  }

  /** A node comes, goes or takes another role. */
  record Membership(String summary, boolean takesLock, Optional<Drain> drain) implements Change {
    @Override
    public String restored() {
      return drain
          .map(
              was ->
                  "The node is still a member, and its availability is "
                      + was.spec().availability()
                      + " again.")
          .orElse("");
    }

    @Override
    public String stranded() {
      return drain.map(was -> "The node is still a member, and may be drained.").orElse("");
    }
  }

  /** Something dead goes. If its proof has lapsed by then, it is spared and the run goes on. */
  record Prune(String summary, boolean takesLock, String id) implements Change {}

  /** Placeholders come or go, or a hold that an earlier run has left goes. */
  record Reservation(String summary) implements Change {
    @Override
    public boolean takesLock() {
      return true;
    }
  }

  /** Steps that only check. */
  record Checkup(String summary) implements Change {
    @Override
    public boolean takesLock() {
      return false;
    }
  }
}
