package swarmwright.docker;

import swarmwright.json.Word;

/** The states of a container. */
public enum ContainerState implements Word {
  CREATED,
  RUNNING,
  PAUSED,
  RESTARTING,
  REMOVING,
  EXITED,
  DEAD;

  /** Running, paused or between restarts. */
  boolean isUp() {
    return this == RUNNING || this == PAUSED || this == RESTARTING;
  }

  @Override
  public String toString() {
    return word();
  }
}
