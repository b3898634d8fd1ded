package swarmwright.replace;

import swarmwright.protocol.Code;

/** The ways in which a replacement is refused or falls short. */
public enum ReplaceCode implements Code {
  NETWORK_IN_USE,
  JOB_ATTACHED,
  UPDATE_IN_PROGRESS,
  BROKEN_GWBRIDGE,
  INCOMPLETE
}
