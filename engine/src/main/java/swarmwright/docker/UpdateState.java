package swarmwright.docker;

import swarmwright.json.Word;

/** The state of a service's last update. It is {@code NONE} until Docker has a task to replace. */
public enum UpdateState implements Word {
  NONE,
  UPDATING,
  PAUSED,
  COMPLETED,
  ROLLBACK_STARTED,
  ROLLBACK_PAUSED,
  ROLLBACK_COMPLETED;

  boolean isUnfinished() {
    return this != NONE && this != COMPLETED && this != ROLLBACK_COMPLETED;
  }

  @Override
  public String toString() {
    return word();
  }
}
