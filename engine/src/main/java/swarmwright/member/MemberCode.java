package swarmwright.member;

import swarmwright.protocol.Code;

/** The ways in which a change of membership can be refused or fail. */
enum MemberCode implements Code {
  INVALID_ADDRESS,
  ADDRESS_TAKEN,
  INVALID_TOKEN,
  JOIN_FAILED,
  OTHER_SWARM,
  WRONG_ROLE,
  SWARM_LOCKED,
  HOLDS_SWARM_STATE,
  SETTING_FIXED,
  LAST_MANAGER,
  NOT_VERIFIED
}
