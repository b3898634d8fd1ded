package swarmwright.docker;

import swarmwright.json.Word;

/** A node's role in the swarm. */
public enum Role implements Word {
  WORKER,
  MANAGER;

  public static Role of(Info info) {
    return info.isManager() ? MANAGER : WORKER;
  }

  @Override
  public String toString() {
    return word();
  }
}
