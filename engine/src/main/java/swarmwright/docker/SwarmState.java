package swarmwright.docker;

import swarmwright.json.Word;

/** Whether a daemon is in a swarm, by its own account. */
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
