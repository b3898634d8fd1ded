package swarmwright.gwbridge;

import swarmwright.protocol.Code;

/** The ways in which a rebuild is refused or fails. */
public enum GwbridgeCode implements Code {
  MANAGER_NEEDED,
  QUORUM_AT_RISK,
  LAST_MANAGER,
  SERVICE_PINNED,
  AUTOLOCKED,
  RESTART_COMMAND_UNUSABLE,
  STANDALONE_CONTAINERS,
  RESTART_FAILED
}
