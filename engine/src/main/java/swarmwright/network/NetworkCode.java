package swarmwright.network;

import swarmwright.protocol.Code;

/** Why a network cannot be converged. */
enum NetworkCode implements Code {
  AMBIGUOUS_NAME,
  PREDEFINED_NETWORK,
  NETWORK_IN_USE,
  INGRESS_EXISTS,
  CANNOT_CONNECT,
  ADDRESS_DOES_NOT_FIT,
  NOT_ALLOCATED,
  NOT_AS_REQUESTED,
  CONFLICTING_ENTRIES
}
