package swarmwright.replace;

/** The parts into which a role cuts a replacement, so that it can check each node in between. */
public enum Stage {
  ALL,
  /** Journal the work and take the services off the old network. */
  DETACH,
  /** Swap the networks and put the services back. */
  REPLACE,
  /** Verify with the nodes' reports, tidy the services and delete the journal. */
  FINISH,
  /** Put things back, if this run holds the lock. */
  UNDO
}
