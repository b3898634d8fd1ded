package swarmwright.docker;

import swarmwright.json.Word;

/** The states of a task, in the order in which it passes them. */
public enum TaskState implements Word {
  NEW,
  ALLOCATED,
  PENDING,
  ASSIGNED,
  ACCEPTED,
  PREPARING,
  READY,
  STARTING,
  RUNNING,
  COMPLETE,
  SHUTDOWN,
  FAILED,
  REJECTED,
  REMOVE,
  ORPHANED;

  boolean hasEnded() {
    return compareTo(RUNNING) > 0;
  }

  @Override
  public String toString() {
    return word();
  }
}
