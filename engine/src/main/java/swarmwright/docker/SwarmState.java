package swarmwright.docker;

import swarmwright.json.Word;

/** The swarm state that a daemon reports for itself. */
public enum SwarmState implements Word {
  INACTIVE,
  PENDING,
  ACTIVE,
  ERROR,
  LOCKED;

  @Override
  public String toString() {
    return word();
  }
}
