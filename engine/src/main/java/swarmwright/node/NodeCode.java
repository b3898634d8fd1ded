package swarmwright.node;

import swarmwright.protocol.Code;

/** Obstacles and failures that more than one operation meets. */
public enum NodeCode implements Code {
  NOT_A_MANAGER,
  NO_QUORUM,
  NODE_NOT_READY,
  FOREIGN_NODE,
  INVALID_SUBNET,
  INVALID_GATEWAY,
  INVALID_MTU,
  INVALID_SETTING,
  SUBNET_TOO_SMALL,
  SUBNET_OVERLAP,
  NOWHERE_TO_RUN,
  GHOST_INGRESS,
  PORT_SILENT
}
