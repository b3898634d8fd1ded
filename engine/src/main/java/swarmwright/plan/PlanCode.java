package swarmwright.plan;

import swarmwright.protocol.Code;

/** The ways in which carrying out a plan can fail. */
public enum PlanCode implements Code {
  TIMEOUT,
  LOCKED,
  LOCK_LOST,
  OTHER_WORK_UNFINISHED,
  JOURNAL_UNUSABLE,
  ROLLED_BACK,
  UNFINISHED,
  INTERNAL_ERROR
}
