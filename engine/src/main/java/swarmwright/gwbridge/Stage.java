package swarmwright.gwbridge;

/** The parts into which a role cuts a rebuild, so that each runs where it can reach a daemon. */
enum Stage {
  ALL,
  /** On the node: start a daemon that unfinished work left down. */
  REVIVE,
  /** On the node: check its side and write its journal. */
  PREPARE,
  /** On a manager. */
  DRAIN,
  /** On the node. */
  REBUILD,
  /** On a manager. */
  RESTORE,
  /** On the node: bring containers back and delete its journal. */
  FINISH
}
