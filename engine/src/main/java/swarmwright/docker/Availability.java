package swarmwright.docker;

import swarmwright.json.Word;

/** Whether a node takes new tasks, and whether it keeps those that it has. */
public enum Availability implements Word {
  ACTIVE,
  PAUSE,
  DRAIN;

  @Override
  public String toString() {
    return word();
  }
}
