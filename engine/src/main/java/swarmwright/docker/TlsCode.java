package swarmwright.docker;

import swarmwright.protocol.Code;

/** The ways in which TLS can fail. */
enum TlsCode implements Code {
  TLS_FILE_UNUSABLE,
  TLS_FAILED
}
